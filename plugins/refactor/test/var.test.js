import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { testCases } from 'replwright/testing';
import { describe, expect, test } from 'vitest';
import { answer, expectRename, open } from '../../navigate/test/support.js';
import { refactored } from './support.js';

const A = '(ns a)\n\n(defn total [xs] xs)\n';
const B = '(ns b\n  (:require [a :refer [total]]))\n\n(total [])\n';
const SHAPE = '(ns a)\n(defprotocol Shape (area [s]))\n';
const toSum = { symbol: 'a/total', new_name: 'sum' };
const summed = (text) => text.replaceAll('total', 'sum');

/** A case fails if any file but those under `after` changes. */
const rows = (cases) =>
  testCases(
    test,
    { files: { 'a.clj': A } },
    cases.map(({ args, ...rest }) => ({ tool: 'rename_symbol', args: { ...toSum, ...args }, ...rest })),
  );

describe('renames', () =>
  rows([
    {
      name: 'the definition, the uses and :refer lists',
      files: { 'b.clj': B },
      reply: 'total becomes sum in 3 places in 2 files.',
      after: { 'a.clj': summed(A), 'b.clj': summed(B) },
    },
    { name: 'to a name with its namespace', args: { new_name: 'a/sum' }, after: { 'a.clj': summed(A) } },
    { name: 'nothing in a dry run', args: { dry_run: 'diff' }, reply: '+(defn sum [xs] xs)' },
    {
      name: 'a declaration, and the definition of each platform',
      files: { 'a.clj': '(ns a)\n(declare total)\n(def total 1)\n', 'a.cljs': A },
      after: { 'a.clj': '(ns a)\n(declare sum)\n(def sum 1)\n', 'a.cljs': summed(A) },
    },
    {
      name: 'a multimethod with its methods',
      files: { 'a.clj': '(ns a)\n(defmulti total :k)\n(defmethod total :x [m] m)\n' },
      after: { 'a.clj': '(ns a)\n(defmulti sum :k)\n(defmethod sum :x [m] m)\n' },
    },
    {
      name: 'where the new name is a local or a var that no use meets',
      files: { 'b.clj': '(ns b (:require [a]))\n(defn sum [sum] (a/total sum))\n' },
      after: { 'a.clj': summed(A), 'b.clj': '(ns b (:require [a]))\n(defn sum [sum] (a/sum sum))\n' },
    },
    {
      name: 'to a core name that the namespace excludes',
      files: { 'a.clj': '(ns a (:refer-clojure :exclude [count]))\n(def total 1)\n' },
      args: { new_name: 'count' },
      after: { 'a.clj': '(ns a (:refer-clojure :exclude [count]))\n(def count 1)\n' },
    },
    {
      name: 'a protocol, and not a class of its name in another package',
      files: { 'a.clj': `${SHAPE}(extend-type java.awt.Shape Shape)\n` },
      args: { symbol: 'a/Shape', new_name: 'Figure' },
      reply: /2 places in 1 file.$/,
      after: { 'a.clj': `${SHAPE.replace('Shape', 'Figure')}(extend-type java.awt.Shape Figure)\n` },
    },
    {
      name: 'beside a broken file that has nothing to do with it',
      files: { 'c.clj': '(ns c)\n(defn f [' },
      after: { 'a.clj': summed(A) },
    },
  ]));

describe('lists as unsure', () =>
  rows(
    [
      ['a quoted name', "(run 'total)", "Unsure, and left for you to check:\na.clj:4 (quoted): (run 'total)"],
      ['what a macro may bind', '(with-x [total (f)] 1)', 'a.clj:4 (with-x may bind it)'],
      ['a list of the vars at run time', '(keys (ns-publics *ns*))', 'Unsure: a.clj:4 lists the vars'],
      ['a library that is referred whole', "(use 'web.routes)", 'Unsure: a refers all of web.routes'],
    ]
      .map(([name, code, reply]) => ({
        name,
        files: { 'a.clj': A + code },
        reply,
        after: { 'a.clj': summed(A) + code },
      }))
      .concat(
        {
          name: 'what an unknown macro defines',
          files: { 'a.clj': '(ns a)\n(web/defroutes total [])\n' },
          reply: 'the macro web/defroutes may derive other names',
          after: { 'a.clj': '(ns a)\n(web/defroutes sum [])\n' },
        },
        {
          name: 'a name that the JVM calls',
          files: { 'a.clj': '(ns a)\n(defn -main [])\n' },
          args: { symbol: 'a/-main' },
          reply: 'Unsure: -main may be called by name',
          after: { 'a.clj': '(ns a)\n(defn sum [])\n' },
        },
      ),
  ));

describe('refuses a clash', () =>
  rows(
    [
      [
        'a var of the namespace',
        { 'a.clj': `${A}(def sum 1)` },
        'sum',
        'a already defines sum, at a.clj:4:6',
      ],
      ['a var where it is referred', { 'b.clj': `${B}(def sum 1)` }, 'sum', 'b already defines sum'],
      [
        'a var where all is referred',
        { 'b.clj': '(ns b (:use a))\n(def sum 1)' },
        'sum',
        'b already defines',
      ],
      ['a referred var', { 'b.clj': `${B}(require '[c :refer [sum]])` }, 'sum', 'sum already means c/sum'],
      ['clojure.core', {}, 'count', 'count already means clojure.core/count'],
      ['clojure.test', { 'a.clj': `${A}(use 'clojure.test)` }, 'report', 'means clojure.test/report'],
      ['a class of java.lang', {}, 'Process', 'Process already names a class'],
      ['an import', { 'a.clj': '(ns a (:import (java.util Date)))\n(def total 1)' }, 'Date', 'names a class'],
      ['a record', { 'a.clj': `${A}(defrecord Cart [])` }, '->Cart', 'already defines ->Cart'],
    ].map(([name, files, new_name, error]) => ({ name: `with ${name}`, files, args: { new_name }, error })),
  ));

describe('refuses a capture', () =>
  rows(
    [
      ['by a local', '(let [sum 1] (total sum))', 'a local named sum could capture the use at a.clj:4:15'],
      ['by destructuring', '(fn [{:keys [sum]}] (total 1))', 'could capture'],
      ['by a field', '(deftype T [sum] Object (toString [_] (total 1)))', 'could capture'],
      ['by what a macro may bind', '(with-x [sum (f)] (total 1))', 'could capture'],
      ['of a free name', '(defmacro m [] `(sum 1))', 'the sum at a.clj:4 would come to mean this var'],
    ].map(([name, code, error]) => ({ name, files: { 'a.clj': A + code }, error })),
  ));

describe('refuses', () =>
  rows([
    ...['', 'two words', 'b/sum', 'a.b', ':sum', '1st', 'nil', 'if', '&', '%', 'x#', '(x)', 'x;', "'x"].map(
      (new_name) => ({ name: `the name "${new_name}"`, args: { new_name }, error: 'cannot name a var' }),
    ),
    { name: 'the same name', args: { new_name: 'total' }, error: 'has that name already' },
    { name: "a library's var", args: { symbol: 'clojure.string/join' }, error: 'does not define' },
    {
      name: 'a method name that an implementing type has already',
      files: { 'a.clj': `${SHAPE}(deftype T [] Shape (area [_] 1) java.io.Closeable (close [_]))` },
      args: { symbol: 'a/area', new_name: 'close' },
      error: 'already has a method close, at a.clj:3:53',
    },
    {
      name: 'a method name that every record has',
      files: { 'a.clj': `${SHAPE}(defrecord R [] Shape (area [_] 1))` },
      args: { symbol: 'a/area', new_name: 'size' },
      error: 'already has a method size',
    },
    {
      name: 'a symbol that means another var on another platform',
      files: { 'b.cljc': '(ns b (:require [#?(:clj a :cljs c) :as x]))\n(x/total 1)' },
      error: 'means c/total',
    },
    {
      name: 'a var whose name the namespace asserts',
      files: { 'a.clj': `${A}(assert (= ['total] (keys (ns-publics *ns*))))` },
      error: 'a.clj:4 asserts',
    },
    { name: 'a use in a broken file', files: { 'b.clj': `${B}(defn f [` }, error: 'b.clj does not parse' },
  ]));

test.each([
  ['lost quotes put a use in a string', '(ns b (:require a))\n(prn "x) (a/total 1) (str (prn "y)))'],
  ['it lacks the name and loads a file', '(ns b (:require a))\n(load "more") (defn f ['],
])('a broken file is named where %s', async (_, text) => {
  const { reply } = await refactored({
    tool: 'rename_symbol',
    files: { 'a.clj': A, 'b.clj': text },
    args: toSum,
  });
  expect(reply).toContain('Unsure: b.clj may use the name, and does not parse.');
});

test('a file that is not UTF-8 stops the whole rename', async () => {
  const project = await open({ 'a.clj': A });
  const bytes = Buffer.from(`${B};; café\n`, 'latin1');
  project.write('b.clj', bytes);
  expect(await project.call('rename_symbol', toSum)).toMatchObject({
    isError: true,
    text: expect.stringContaining('not UTF-8'),
  });
  expect(project.read('a.clj')).toBe(A);
  expect(readFileSync(join(project.dir, 'b.clj'))).toEqual(bytes);
});

test('one undo takes a rename back', async () => {
  const saved = `\ufeff${B.replaceAll('\n', '\r\n')}`;
  const project = await open({ 'a.clj': A, 'b.clj': saved });
  await answer(project, 'rename_symbol', toSum);
  expect(project.read('b.clj')).toBe(summed(saved));
  await answer(project, 'undo_edit', {});
  expect([project.read('a.clj'), project.read('b.clj')]).toEqual([A, saved]);
});

test('in any nest of scopes, just the free uses are renamed', async () => {
  // Each scope is given its name, code outside its reach and code within.
  const scopes = [
    (name, outer, inner) => `(let [${name} ${outer}] ${inner})`,
    (name, outer, inner) => `(if-let [[${name}] 1] ${inner} ${outer})`,
    (name, outer, inner) => `(for [{:keys [${name}]} ${outer} :when ${inner}] 1)`,
    (name, outer, inner) => `(fn ([] ${outer}) ([& ${name}] ${inner}))`,
    (name, outer, inner) => `(try ${outer} (catch Error ${name} ${inner}))`,
    (name, outer, inner) => `[(letfn [(${name} [] ${inner})]) ${outer}]`,
    (name, outer, inner) => `(reify P (m [${name}] ${inner}) (n [_] ${outer}))`,
  ];
  const { nest } = fc.letrec((tie) => ({
    nest: fc.oneof(
      { maxDepth: 4 },
      fc.constant(null),
      fc.tuple(fc.constantFrom(...scopes), fc.constantFrom('total', 'x'), tie('nest'), tie('nest')),
    ),
  }));
  const written = (node, bound) => {
    if (!node) return bound ? 'total' : '●total';
    const [scope, name, outer, inner] = node;
    return scope(name, written(outer, bound), written(inner, bound || name === 'total'));
  };
  const code = fc.sample(nest, 200).map((node) => written(node, false));
  const files = { 'a.clj': A + code.map((form) => `(do ${form})\n`).join('') };
  const project = await open(files);
  await expectRename(project, files, 'a/total', 'sum');
});

test('the unsure places outlast the cutting of a long diff', async () => {
  const project = await open({ 'a.clj': `${A}${'(total 1)\n'.repeat(6000)}${"'total\n".repeat(2000)}` });
  const reply = await answer(project, 'rename_symbol', toSum);
  expect(reply.length).toBeLessThan(51_000);
  expect(reply).toContain('6001 places in 1 file.\nUnsure, and left for you to check:\na.clj:6004 (quoted)');
});

describe('the reply to a rename', () => {
  const replyFor = async (files) =>
    (await refactored({ tool: 'rename_symbol', files, args: { symbol: 'a/f', new_name: 'g' } })).reply;

  test('says nothing of an assertion about another namespace', async () => {
    const other = "(ns a.b (:require a))\n(assert (= (ns-publics *ns*) @#'a/f))";
    expect(await replyFor({ 'a.clj': '(ns a)\n(def f {})', 'a/b.clj': other })).not.toContain('Unsure');
  });

  test('lists a docstring, and says what else the name may mean', async () => {
    const files = { 'a.clj': '(ns a\n  "Call (f) first.")\n(defn f [])', 'b.clj': '(ns b)\n(defn f [])' };
    expect(await replyFor(files)).toContain('where it may mean b/f instead:\na.clj:2: "Call (f) first.")');
  });
});
