import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/project.js';
import { anySymbol, macroText, mayHoldName } from '../src/queries/clues.ts';
import { FILES } from './support.js';

const PLUGINS = join(import.meta.dirname, '../..');
const OWN = readdirSync(PLUGINS, { recursive: true })
  .filter((path) => /src.*\.clj[cs]?$/.test(path))
  .map((path, index) => [`own/${index}/${basename(path)}`, readFileSync(join(PLUGINS, path), 'utf8')]);

const SPELLINGS = {
  'src/my_app/base.cljc': `(ns my-app.base)
(defrecord Box [w]) (defprotocol Sized (size-of [s]))
(defmacro ^:private ^{:arglists '([a])} marked [a] a)
(clojure.core/defmacro qualified [a] a)
#?(:clj (defmacro
          below [a] a))
(defmacro odd+name' [a] a) (defmacro é [a] a)
(defn plain [])`,
  'src/my_app/api.clj': `(ns my-app.api (:require (my-app [base :as b]) [potemkin :as p] [m]))
(defn first-of-all []) (m/export b/below)
  (m/export
    b/qualified)
(p/import-vars
  ;; These too.
  [my-app.base plain é])
(m/import-macro,lib/aif)`,
  'src/user_of.clj': `(ns user-of (:require [my-app.base :as b :refer [plain] :rename {plain flat}]) (:import (my_app.base Box)))
[(flat) (b/->Box 1) (b/map->Box {}) (Box. 1) #'b/size-of ::b/id :my-app.base/id \`b/plain my-app.api/plain]`,
  'src/lexical.clj': `(ns lexical (:require [my-app.base.more :as more] [my-app.base :as b]))
; An odd " in a comment.
[\\" \\; "\\\\" #"\\"" (b/plain) ";" 'b/qualified]`,
  'src/sizes.clj':
    '(ns sizes (:require [my-app.base :as b]))\n(defmethod b/plain :x [_] 1)\n(defmethod print-method :x [_ _])',
  'src/joined.clj': "(in-ns 'user-of) (flat) (b/size-of 1)",
};

async function walked() {
  const client = await project({ files: { ...FILES, ...SPELLINGS, ...Object.fromEntries(OWN) } });
  const analysed = await client.use('analysis').project();
  return { analysed, files: analysed.paths.map((path) => analysed.file(path)) };
}

test('a search finds each use that the walk of its file does', async () => {
  const { analysed, files } = await walked();
  const uses = files.flatMap((file) => file.references()).filter(({ role }) => role !== 'method');
  const ids = new Set(uses.flatMap(({ targets }) => targets).filter((id) => /(?<!clojure\.core)\//.test(id)));
  expect(ids.size).toBeGreaterThan(200);
  for (const id of ids) {
    const found = new Set((await analysed.references(id)).map(({ path }) => path));
    const missed = uses.filter(({ targets, path }) => targets.includes(id) && !found.has(path));
    expect(
      missed.map(({ path }) => path),
      id,
    ).toEqual([]);
  }
});

test('a search finds each definition that the walk of its file does', async () => {
  const { analysed, files } = await walked();
  const all = files.flatMap(({ definitions }) => definitions);
  expect(all.map(({ id }) => id)).toContain('clojure.core/print-method');
  for (const id of new Set(all.map((one) => one.id)))
    expect(await analysed.definitions(id), id).toEqual(all.filter((one) => one.id === id));
});

test.each([
  ['(a "total") ; total\n:total [:total]', false],
  ['(a \\" total)', true],
  ['(a "x\\\\" total "y")', true],
  ['(a "total (" \\( [\\}]) ; )', false],
  ['(a "b) (total 1) (c (d "e)))', true],
  ['(a ["b]) (total 1) (c "d)', true],
  ['(a "b) (total (c "d', true],
  ['(a "never closed)\n(total "x")', true],
])('%j may have a symbol: %s', (text, expected) => {
  expect(anySymbol('total').admits(text)).toBe(expected);
});

test('no macro or re-export that the walk finds is taken for a function', async () => {
  const { files } = await walked();
  const names = files.flatMap(({ text, definitions }) =>
    definitions
      .filter(({ kind }) => kind === 'macro' || kind === 'export')
      .map(({ name }) => [name, macroText(text)]),
  );
  expect(names.length).toBeGreaterThan(15);
  expect(names.filter(([name, text]) => text !== undefined && !mayHoldName(text, name))).toEqual([]);
});
