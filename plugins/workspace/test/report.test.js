import { expect, test } from 'vitest';
import { project } from '../../../test/support/project.js';

const open = (files) => project({ files, settings: { 'write-file-guard': false } });

test('a new file is not echoed, but what repair or formatting changed is shown', async () => {
  const p = await open({});
  const create = async (file_path, content) => (await p.call('file_write', { file_path, content })).text;
  const sound = Array.from({ length: 20 }, (_, index) => `(def v${index} 1)\n`).join('');
  expect(await create('a.clj', sound)).toBe('Created a.clj (20 lines).\n');
  const mended = await create('b.clj', `${sound}(def z [1]\n`);
  expect(mended).toMatch(/^Created b.clj \(21 lines\)\.\n.*\n-\(def z \[1\]\n\+\(def z \[1\]\)\n\nRepaired/s);
  expect(mended).not.toContain('v0');
});

test('in one long line, an edit and its undo show the changed places', async () => {
  const filler = ':k 0 '.repeat(20_000);
  const p = await open({ 'a.edn': `[${filler}:old ${filler}:old ${filler}]` });
  const edit = { file_path: 'a.edn', old_string: ':old', new_string: ':new', replace_all: true };
  const { text } = await p.call('file_edit', edit);
  expect(text.match(/^@@.*/gm)).toEqual(['@@ line 1, column 100003 @@', '@@ line 1, column 200008 @@']);
  expect(text).toMatch(/\n-…[:k0 ]+:old [:k0 ]+…\n\+…[:k0 ]+:new [:k0 ]+…\n$/);
  expect(text.length).toBeLessThan(800);
  await p.call('file_write', { file_path: 'a.edn', content: p.read('a.edn').replace(':new', ':mid') });
  expect((await p.call('undo_edit', {})).text).toMatch(/^.{50,200}:mid.{50,200}:new.{50,200}$/s);
});

test('a large change is counted by file and keeps its notes, while its dry run has the whole diff', async () => {
  const text = '(def old 1)\n'.repeat(200);
  const workspace = (await open({ 'a.txt': text, 'b.txt': text, 'c.txt': text })).use('workspace');
  const changes = [
    workspace.replaceText('a.txt', 'old', 'new', true),
    { ...workspace.replaceText('b.txt', 'old 1)\n', 'new\n1)\n', true), moveTo: 'd.txt' },
    { path: 'c.txt', edit: () => ({ splices: [], notes: ['Unsure.'], summary: ['Done.'] }) },
  ];
  const preview = await workspace.write(changes, { dryRun: true });
  expect(workspace.report(preview).match(/^\+\(def new/gm)).toHaveLength(400);
  expect(
    workspace
      .report(await workspace.write(changes))
      .split('\n')
      .slice(1),
  ).toEqual(['a.txt: +200 -200', 'b.txt → d.txt: +400 -200', '', 'Done.', 'c.txt: Unsure.']);
});

test('changes that lie far apart in a long file are shown by place, and their undo by its lines', async () => {
  const client = await project({
    files: { 'a.txt': `old\n${'filler\n'.repeat(90_000)}old\n` },
    settings: { 'write-file-guard': false },
  });
  const { text } = await client.call('file_edit', {
    file_path: 'a.txt',
    old_string: 'old',
    new_string: 'new',
    replace_all: true,
  });
  expect(text).toContain('@@ line 90002, column 1 @@\n-old\n+new');
  expect((await client.call('undo_edit', {})).text).toContain('a.txt: changed from line 1 to 90002');
});
