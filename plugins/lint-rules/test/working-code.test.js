// Code that works, in the ways of real projects and their libraries. Each kind has a true mistake beside it.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/project.js';
import { ruleTester } from './support.js';

const rule = ruleTester({
  '.clj-kondo/config.edn': '{:lint-as {db/with-table clojure.core/->}}',
  'src/queries.clj': '(ns queries (:require [sql]))\n(def db {})\n(sql/bind db "queries.sql")',
  'src/started.clj': '(ns started (:require [sql]))\n(sql/start (str "a"))\n(sql/set-title! "shop")',
  'src/routes.cljs':
    '(ns routes (:require [router :refer [defroute]]))\n(defn install [] (defroute home "/" [] 1))',
  'src/steps.clj': `(ns steps)
(defn draw [state id n] [state id n])
(defmacro await-all [[f & args] & body] \`(do (~f ~(first args) 0 ~@(rest args)) ~@body))
(defmacro effect [& body] \`(let ~(vec (mapcat (juxt identity keyword) (map symbol ["targets" "target"]))) ~@body))`,
  'src/cards.clj': '(ns cards (:require [steps]))\n(steps/effect (inc target))',
});

rule('unresolved-var', {
  valid: [
    '(ns a (:require [queries]))\n(queries/get-user 1)',
    '.cljs (ns a (:require [routes]))\n(routes/home)',
    '(ns a (:require [cljs.core :refer [this-as]]))\n(defmacro me [] `(this-as x# x#))',
  ],
  invalid: [
    ['(ns a (:require [started]))\n(started/get-user 1)', 'started has no get-user'],
    ['.cljs (ns a (:require [routes]))\n(routes/away)', 'routes has no away'],
  ],
});

rule('invalid-arity', {
  valid: ['(ns a (:require [steps]))\n(steps/await-all (steps/draw {} 1) 2)'],
  invalid: [['(ns a (:require [steps]))\n(steps/await-all (steps/draw {} 1 2 3) 2)', 'with 4 arguments']],
});

rule('unresolved-symbol', {
  valid: [
    '(ns a (:require [steps]))\n(defn f [targets] (steps/effect [targets (inc target)]))',
    '(ns a (:require [facts :refer :all]))\n(fact note (inc 1))',
    '(ns a (:require [far]))\n(far/defrecord-like DB [a])\n(def db (map->DB {}))',
  ],
  invalid: [
    ['(ns a (:require [steps]))\n(defn f [targets] (steps/effect (inc targest)))', 'did you mean targets?'],
    ['(ns a (:require [far]))\n(far/defrecord-like DB [a])\n(def db (map->Base {}))', 'map->Base'],
  ],
});

rule('not-a-function', {
  valid: ['(ns a (:require [db]))\n(def table "users")\n(db/with-table {} table (db/limit 1))'],
  invalid: [['(def table "users")\n(-> {} table)', 'cannot be called']],
});

rule('macro-template', {
  valid: ['(defmacro bound [var] `(deref (var ~var)))'],
  invalid: [['(defmacro bound [var] `(deref var))', 'write ~var']],
});

rule('extra-parentheses', {
  valid: ['(defn f [actions ks] (map #((actions %)) ks))'],
  invalid: [['(defn f [ks] (map #((lib/one %)) ks))', 'drop one pair']],
});

rule('constant-condition', {
  valid: ['(deftest t (are [q] (seq (quote q)) [(not (not [1 2]))]))'],
  invalid: [['(deftest t (are [q] (seq q) [(not (not [1 2]))]))', 'always true']],
});

rule('unused-value', {
  valid: [
    '(defn f [pages] (let [_ (first pages)] 1))',
    '(ns a (:require [facts :refer [fact =>]]))\n(fact (do (let [x 1] (inc x) => 2 (dec x) => 0)))',
    '(deftype Bag [items])\n(defn f [] (let [bag (Bag. [])] (conj bag 1) bag))',
  ],
  invalid: [
    ['(ns a (:require [facts :refer [fact]]))\n(fact (do (let [x 1] (inc x) (dec x))))', 'thrown away'],
    ['(defrecord Bag [items])\n(defn f [] (let [bag (Bag. [])] (assoc bag :a 1) bag))', 'thrown away'],
  ],
});

const CARD = '.cljs (defn card [title flipped] [:div title flipped])\n(defn hand [] [:div [card "a"]])';
rule('component-arity', {
  valid: [`${CARD}\n(defn deck [] [:div [card "b"]])`],
  invalid: [[`${CARD}\n(defn deck [] [:div [card "b" true]])`, 'is given 1 argument']],
});

rule('java-member', {
  valid: [
    '(defn f [^java.lang.AutoCloseable it] (.hasNext ^java.util.Iterator it))',
    '(defn all ^java.util.Collection [x] x)\n(defn f [x] (let [found (all x)] (.subList found 0 1)))',
    '(ns a (:require [clojure.java.io :as io]))\n(defn f [x] (let [^java.io.Closeable r (io/reader x)] (.readLine r)))',
  ],
  invalid: [
    [
      '(defn f [^java.lang.AutoCloseable it] (.hasNxt ^java.util.Iterator it))',
      'Iterator has no method hasNxt',
    ],
    ['(defn f [^java.util.Collection found] (.subList found 0 1))', 'has no method subList'],
  ],
});

rule('type-mismatch', {
  valid: ['(ns a (:import far.ParseError))\n(defn f [g] (try (g) (catch ParseError e (deref e))))'],
  invalid: [['(defn f [g] (try (g) (catch Exception e (deref e))))', 'e is an exception']],
});

rule('syntax', {
  valid: ['(ns a (:require [far]))\n(far/rules {:a (fn [] (let [x 1 :when (pos? x)] x))})'],
  invalid: [['(defn f [] (let [x 1 :when (pos? x)] x))', 'cannot bind :when']],
});

test('a shared file that has Java all through is for the JVM, and one use of Java is told', async () => {
  const lone = '(ns a)\n(def p #?(:clj 1 :cljs 2))\n(defn a [] (java.util.Date.))';
  const { dir, use } = await project({ files: {} });
  const rulesIn = async (text) =>
    (await use('analysis').file(join(dir, 'src/a.cljc'), text)).findings().map(({ rule }) => rule);
  expect(await rulesIn(lone)).toEqual(['other-platform']);
  expect(
    await rulesIn(`${lone}\n(defn b [] (java.util.UUID/randomUUID))\n(defn c [] (Thread/sleep 1))`),
  ).toEqual([]);
});

test("a script that names Babashka in its first line has Babashka's classes", async () => {
  const code = '(ns a)\n(defn f [^File file] [file (File. "a")])';
  const { dir, use } = await project({ files: {} });
  const countIn = async (text) => (await use('analysis').file(join(dir, 'a.clj'), text)).findings().length;
  expect([await countIn(code), await countIn(`#!/usr/bin/env bb\n${code}`)]).toEqual([2, 0]);
});

test('keeping quiet under a macro invents no definition and loses no local', async () => {
  const code = `(ns a (:require [far :refer [schema]]))
(defn wrap [form] form)
(defmacro with-y [s & body] (wrap \`(let [~s 1] ~@body)))
(defn f [c] (far/define-table schema c) (with-y item (inc item)))`;
  const { dir, use } = await project({ files: {} });
  const file = await use('analysis').file(join(dir, 'a.clj'), code);
  expect(file.definitions.map(({ name }) => name)).toEqual(['wrap', 'with-y', 'f']);
  expect(file.locals().find(({ name }) => name === 'item').uses).toHaveLength(1);
});
