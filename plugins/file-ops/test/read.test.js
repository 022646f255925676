import { testCases } from 'replwright/testing';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/project.js';

const SOURCE = `(ns shop.shapes
  (:require [clojure.string :as str]))

;; The sum.
(defn total
  "Adds up."
  ([] 0)
  ([items] (reduce + items)))

(defmethod area :rectangle [{:keys [w h]}]
  (* w h))

#?(:cljs (def ^:private now js/Date))
`;

const OUTLINE = `a.cljc, collapsed:
1: (ns shop.shapes
  (:require [clojure.string :as str]))
5: (defn total [] [items] ...)
10: (defmethod area :rectangle [{:keys [w h]}] ...)
13: [in #? :cljs] (def ^:private now ...)`;

test.each([
  ['clean', SOURCE],
  ['with a BOM, CRLF and no final newline', `\ufeff${SOURCE.trimEnd().replaceAll('\n', '\r\n')}`],
])('source that is %s collapses', async (_, text) => {
  const p = await project({ files: { 'a.cljc': text } });
  expect((await p.call('read_file', { path: 'a.cljc' })).text).toBe(OUTLINE);
});

const numbered = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('');
const files = {
  'a.cljc': SOURCE,
  'broken.clj': '(defn a [\n\n(def b 1)\n',
  'deps.edn': '{:deps\n {}}\n',
  'q.sql': 'select (1;\n',
  'todo.org': '* (one\n',
  run: '#!/bin/sh\n(echo)\n',
  'n.txt': numbered,
  'slow.txt': `${'a'.repeat(60)}!\n`,
  'blob.bin': new Uint8Array([1, 0, 2]),
  'empty.clj': '',
};
const read = (name, args, outcome) => ({ name, tool: 'read_file', args, ...outcome });

testCases(test, { files }, [
  read(
    'a name pattern expands a form with its comment',
    { path: 'a.cljc', name_pattern: '^tot' },
    { reply: '4: ;; The sum.\n(defn total\n  "Adds up."' },
  ),
  read(
    "a method's name has its dispatch value",
    { path: 'a.cljc', name_pattern: 'area :rect' },
    { reply: '(* w h))' },
  ),
  read(
    'a content pattern',
    { path: 'a.cljc', content_pattern: 'reduce' },
    { reply: /reduce \+ items.*h\]\}\] \.\.\.\)/s },
  ),
  read(
    'a protocol’s function opens the protocol',
    { path: 'p.clj', name_pattern: '^area$' },
    { files: { 'p.clj': '(defprotocol P\n  (area [x] "Doc."))' }, reply: '(area [x] "Doc.")' },
  ),
  read('no form matches', { path: 'a.cljc', name_pattern: 'totl' }, { reply: /No form matches.*total/ }),
  read('whole', { path: 'a.cljc', collapsed: 'false' }, { reply: SOURCE.trimEnd() }),
  read(
    'a broken file',
    { path: 'broken.clj' },
    { reply: /3: \(def b \.\.\.\)\nThis file does not read: line 1/ },
  ),
  ...['deps.edn', 'q.sql', 'todo.org', 'run'].map((path) =>
    read(`${path} is text`, { path }, { reply: files[path].trimEnd() }),
  ),
  read(
    'a page',
    { path: 'n.txt', line_offset: 2, limit: 2 },
    { reply: 'lines 3-4 of 30:\nline 3\nline 4\n[Cut. For the rest, set line_offset to 4.]' },
  ),
  read('past the end', { path: 'n.txt', line_offset: 30 }, { error: 'has only 30 lines' }),
  read(
    'matches with context',
    { path: 'n.txt', content_pattern: '20' },
    { reply: /^[^\n]*\n17- line 17\n.*20: line 20.*23- line 23$/s },
  ),
  read('a pattern that would hang', { path: 'slow.txt', content_pattern: '(a+)+$' }, { error: /pattern/ }),
  read('a faulty pattern', { path: 'a.cljc', name_pattern: '(' }, { error: /regular expression/ }),
  read('a binary file', { path: 'blob.bin' }, { reply: 'binary file of 3 bytes' }),
  read('an empty file', { path: 'empty.clj' }, { reply: 'is empty' }),
  read('a near miss', { path: 'dep.edn' }, { error: /does not exist.*deps\.edn/ }),
  read('a folder', { path: '.' }, { error: 'is a directory' }),
]);

test('an image comes back as one', async () => {
  const p = await project({ files: { 'a.png': new Uint8Array([137, 80, 78, 71]) } });
  expect((await p.call('read_file', { path: 'a.png' })).content).toEqual([
    { type: 'image', mimeType: 'image/png', data: 'iVBORw==' },
  ]);
});

const large = Array.from({ length: 200 }, (_, index) => `(defn f${index} [x]\n  (inc x))\n`).join('');

testCases(
  test,
  { files: { 'large.clj': `${large}(defonce state)\n`, 'line.edn': `[${'0 '.repeat(9000)}:needle]` } },
  [
    read(
      'a pattern in a large file gives the form and little else',
      { path: 'large.clj', name_pattern: '^f7$|state' },
      {
        reply:
          /^[^\n]*\n15: \(defn f7 \[x\]\n {2}\(inc x\)\)\n401: \(defonce state\)\n\[[^\n]*other 199 forms\.\]$/,
      },
    ),
    read(
      'and a miss no outline',
      { path: 'large.clj', name_pattern: 'stat3' },
      { reply: /^[^\n]*\nNo form matches. Did you mean state/ },
    ),
    read(
      'numbered lines',
      { path: 'large.clj', collapsed: false, line_numbers: true, line_offset: 2, limit: 2 },
      { reply: '\n3: (defn f1 [x]\n4:   (inc x))\n' },
    ),
    read(
      'a numbered form',
      { path: 'large.clj', name_pattern: '^f7$', line_numbers: true },
      { reply: '\n15: (defn f7 [x]\n16:   (inc x))\n' },
    ),
    read(
      'a cut outline has its total',
      { path: 'large.clj', limit: 2 },
      { reply: 'Cut after 2 of 201 forms' },
    ),
    read(
      'a match far out in a line',
      { path: 'line.edn', content_pattern: 'needle' },
      { reply: /\n1: …[0 ]{90,100}:needle\]$/ },
    ),
  ],
);

test('a file that is outlined in parts loses no form, no comment and no fault', async () => {
  const form = (id) => `;; above ${id}\n(def v${id} "${'x'.repeat(20_000)}") ; behind ${id}\n`;
  const text = `${Array.from({ length: 30 }, (_, id) => form(id)).join('')}{:odd}`;
  const p = await project({ files: { 'a.clj': text } });
  expect(
    (await p.call('read_file', { path: 'a.clj' })).text.match(/^\d+: |does not read: line 61/gm),
  ).toHaveLength(32);
  for (const id of [13, 14, 15]) {
    const reply = await p.call('read_file', { path: 'a.clj', name_pattern: `^v${id}$` });
    expect(reply.text.includes(`: ${form(id)}`)).toBe(true);
  }
});
