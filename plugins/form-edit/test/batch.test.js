import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { testCases } from 'replwright/testing';
import { describe, expect, test } from 'vitest';
import { project } from '../../../test/support/project.js';

const files = { 'a.clj': '(def a 1)\n', 'b.clj': '(f old)\n', 'c.md': 'old\n' };
const form = {
  file_path: 'a.clj',
  form_type: 'def',
  form_identifier: 'a',
  operation: 'replace',
  content: '(def a 2)',
};
const sexp = { file_path: 'b.clj', match_form: 'old', new_form: 'new' };
const text = { file_path: 'c.md', old_string: 'old', new_string: 'new' };
const batch = (name, edits, outcome, dry_run) => ({
  name,
  tool: 'clojure_edit_batch',
  args: { edits, dry_run },
  ...outcome,
});

describe('clojure_edit_batch', () => {
  testCases(test, { files }, [
    batch('each kind of edit', [form, sexp, text], {
      after: { 'a.clj': '(def a 2)\n', 'b.clj': '(f new)\n', 'c.md': 'new\n' },
    }),
    batch('an edit sees the one before', [sexp, { ...sexp, match_form: 'new', new_form: 'newer' }], {
      after: { 'b.clj': '(f newer)\n' },
    }),
    batch('empty fields say nothing', [{ ...text, form_type: '', match_form: '' }], {
      after: { 'c.md': 'new\n' },
    }),
    batch('one that fails stops all', [form, { ...sexp, match_form: 'gone' }], {
      error: 'Edit 2 (b.clj) failed, so no file was changed',
    }),
    batch('so does a file that would not read', [text, { ...form, content: '(def a {:a})' }], {
      error: 'would not read',
    }),
    batch('a missing field', [{ file_path: 'b.clj', match_form: 'old' }], { error: 'lacks new_form' }),
    batch(
      'an old fault excuses no new one',
      [
        { ...form, file_path: 'd.clj' },
        { file_path: 'd.clj', old_string: '3', new_string: '"3' },
      ],
      {
        files: { 'd.clj': '(def a 1) (def b {:k 1 :k 2}) (def c 3)' },
        error: 'no closing "',
      },
    ),
    batch(
      'a line that has moved',
      [1, 2].map((line) => ({ ...form, operation: 'delete', content: '', line })),
      {
        files: { 'a.clj': '(def a 1)\n(def a 2)\n(def a 3)\n' },
        error: 'earlier edits have moved line 2',
      },
    ),
    batch('two kinds in one', [{ ...sexp, old_string: 'f' }], { error: 'or else old_string alone' }),
    batch('a dry run', [form, text], { reply: /\+\(def a 2\)\n--- a\/c.md/ }, 'diff'),
  ]);
});

describe('undo_edit', () => {
  const open = () =>
    project({ files: { ...files, 'crlf.clj': '\ufeff(a)\r\n(b)' }, settings: { 'write-file-guard': false } });

  test('restores every byte of the last calls, a batch counting as one', async () => {
    const p = await open();
    await p.call('clojure_edit', form);
    await p.call('clojure_edit_batch', {
      edits: [text, { file_path: 'crlf.clj', match_form: '(a)', new_form: '' }],
    });
    await p.call('file_write', { file_path: 'new/deep/n.clj', content: '(n)' });
    expect((await p.call('undo_edit', { count: 2 })).text).toContain('+++ /dev/null');
    expect([p.read('a.clj'), p.read('c.md'), p.read('crlf.clj')]).toEqual([
      '(def a 2)\n',
      'old\n',
      '\ufeff(a)\r\n(b)',
    ]);
    expect(existsSync(join(p.dir, 'new'))).toBe(false);
    expect((await p.call('undo_edit', { count: 2 })).text).toContain('Only 1 can be undone');
    await p.call('undo_edit');
    expect(p.read('a.clj')).toBe(files['a.clj']);
  });

  test('takes back nothing once one of the files has changed', async () => {
    const p = await open();
    await p.call('clojure_edit_batch', { edits: [form, text] });
    p.write('c.md', 'mine\n');
    expect(await p.call('undo_edit')).toMatchObject({
      isError: true,
      text: expect.stringContaining('c.md has changed'),
    });
    expect([p.read('a.clj'), p.read('c.md')]).toEqual(['(def a 2)\n', 'mine\n']);
  });

  test("keeps a user's change between two writes", async () => {
    const p = await open();
    await p.call('file_edit', text);
    p.write('c.md', 'mine old\n');
    await p.call('file_edit', text);
    expect((await p.call('undo_edit', { count: 2 })).isError).toBe(true);
    expect(p.read('c.md')).toBe('mine new\n');
  });

  test("knows neither another client's writes nor dry runs", async () => {
    const p = await open();
    await p.connect().call('file_edit', text);
    await p.call('clojure_edit', { ...form, dry_run: 'diff' });
    expect((await p.call('undo_edit')).text).toContain('no write to undo');
  });
});
