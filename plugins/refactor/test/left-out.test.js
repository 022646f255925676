import { expect, test } from 'vitest';
import { project } from '../../../test/support/project.js';

test('a refactoring that finds nothing names the files that the analysis left out', async () => {
  const client = await project({ files: { 'a.clj': `(ns a)\n(defn f [] :k)\n${' '.repeat(17 * 2 ** 20)}` } });
  for (const [tool, args] of [
    ['rename_symbol', { symbol: 'a/f', new_name: 'g' }],
    ['rename_symbol', { symbol: 'a', new_name: 'b' }],
    ['rename_symbol', { symbol: ':k', new_name: ':j' }],
    ['move_symbol', { symbols: ['a/f'], to: 'b' }],
  ])
    expect((await client.call(tool, args)).text).toMatch(/project does not .*\na.clj was left out: /);
});

async function renamed(files, symbol = 'app.lib/total') {
  const client = await project({ files });
  const { text, isError } = await client.call('rename_symbol', { symbol, new_name: 'sum' });
  expect(isError, text).toBe(false);
  return { text, client };
}

test('a large EDN file is named if it holds the name, and only then', async () => {
  const rows = '{:id 1}\n'.repeat(140_000);
  const { text } = await renamed({
    'src/app/lib.clj': '(ns app.lib) (defn total [a] a)',
    'seed.edn': `[app.lib/total ${rows}]`,
    'other.edn': `[${rows}]`,
  });
  expect(text).toContain('Unsure: seed.edn was left out: it passes the limit of 1 MB for EDN.');
  expect(text).not.toContain('other.edn');
});

test('a use in a file that is loaded with no in-ns is renamed or named', async () => {
  const { text, client } = await renamed({
    'src/app/lib.clj': '(ns app.lib) (defn total [a] a) (load "lib_bare" "lib_again")',
    'src/app/lib_bare.clj': '(defn twice [a] (* 2 (total a)))',
    'src/app/lib_again.clj': '(ns app.lib) (defn again [a] (total a))',
    'src/app/web.clj': '(ns app.web (:require [app.lib :as l])) (load "web_more")',
    'src/app/web_more.clj': '(l/total 1)',
  });
  expect(text).toContain('src/app/lib_bare.clj:1 (app.lib loads this file, which has no in-ns)');
  expect(text).toContain('src/app/web_more.clj:1 (app.web loads this file, which has no in-ns)');
  expect(client.read('src/app/lib_again.clj')).toContain('(sum a)');
});

test('a keyword that a macro destructures is named as unsure', async () => {
  const { text } = await renamed(
    { 'a.clj': "(ns a)\n(defmacro m [x] `(let [{:keys [~'id]} ~x] ~'id))\n(m {:id 1})" },
    ':id',
  );
  expect(text.match(/^a.clj:.*?\)/gm)).toEqual(['a.clj:2 (quoted code may destructure it)']);
});

test.each([
  ['(defonce installed (c/add! "a" inc))', true],
  ['(let [k :b] (defn h []) (c/register k h))', true],
  ['(when true (defn z []) (defmethod c/m :z [_]))', true],
  ['(def later (fn [] (c/add! 1))) (defn f [] (c/add! 1)) (def v (persistent! (transient [])))', false],
])('whether clean keeps a require of %s', async (code, kept) => {
  const files = {
    'a.clj': `(ns a (:require [c]))\n${code}`,
    'b.clj': '(ns b (:require [a :as a]))',
    'c.clj': '(ns c)',
  };
  const client = await project({ files, settings: { 'write-file-guard': false } });
  await client.call('clojure_edit_ns', { file_path: 'b.clj', clean: true });
  expect(client.read('b.clj').includes('[a :as a]')).toBe(kept);
});
