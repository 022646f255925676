import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/project.js';

const SOURCE =
  '(ns a\n  (:require [clojure.set :as s]))\n\n;; Why.\n(defn f [x]\n  (inc x)) ; so\n\n(defn g [y]\n  (f y))\n';
const file_path = 'a.clj';

async function outcome(source, calls) {
  const client = await project({ files: { [file_path]: source }, settings: { 'write-file-guard': false } });
  const replies = [];
  for (const [tool, args] of calls) {
    const { text, isError } = await client.call(tool, args);
    expect(isError, text).toBe(false);
    replies.push(text, readFileSync(join(client.dir, file_path), 'utf8'));
  }
  return replies;
}

const READS = [
  ['read_file', { path: file_path, collapsed: false, line_numbers: true, line_offset: 4 }],
  ['grep', { pattern: '^\\(defn', path: file_path, context: 1 }],
  ['grep', { pattern: 'defn', output_mode: 'count' }],
];

test('a file whose lines end in CR gets the replies of one with LF, and keeps its CRs', async () => {
  const calls = [
    ...READS,
    ['read_file', { path: file_path, name_pattern: 'g' }],
    ['file_edit', { file_path, old_string: '[y]\n  (f y)', new_string: '[y]\n  (f 1)' }],
    ['clojure_edit', { file_path, operation: 'append', content: '(defn h []\n  ;; So.\n    (g 2)' }],
    ['find_references', { symbol: 'a/f' }],
    ['find_symbol', { query: 'g' }],
    ['rename_symbol', { symbol: 'a/g', new_name: 'go' }],
    ['move_symbol', { symbols: ['a/f'], to: 'b' }],
    ['undo_edit', { count: 4 }],
  ];
  const expected = (await outcome(SOURCE, calls)).map((text, index) =>
    index % 2 ? text.replaceAll('\n', '\r') : text,
  );
  expect(await outcome(SOURCE.replaceAll('\n', '\r'), calls)).toEqual(expected);
});

test('a stray CR ends a line for read_file and grep', async () => {
  const repliesFor = async (source) => (await outcome(source, READS)).filter((_, index) => index % 2 === 0);
  expect(await repliesFor(SOURCE.replace('\n', '\r'))).toEqual(await repliesFor(SOURCE));
});

test('a stray CR ends a line for an edit', async () => {
  const replace = { operation: 'replace', form_identifier: 'b', content: '(def b\n  3)' };
  const after = await outcome('(def a 1)\r;; About b.\r(def b 2)\n', [
    ['clojure_edit', { file_path, ...replace }],
    ['clojure_edit', { file_path, operation: 'delete', form_identifier: 'a' }],
  ]);
  expect(after.at(-1)).toBe(';; About b.\r(def b\n  3)\n');
});
