import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { walk } from '../src/walk/walk.ts';

vi.mock('node:fs', { spy: true });

function walkFailingWith(code) {
  readdirSync.mockImplementationOnce(() => {
    throw Object.assign(new Error(code), { code });
  });
  return walk(import.meta.dirname, import.meta.dirname);
}

test('a folder that is forbidden is empty, and one that fails for now is an error', async () => {
  expect(await walkFailingWith('EACCES')).toEqual([]);
  await expect(walkFailingWith('EMFILE')).rejects.toThrow('EMFILE');
});
