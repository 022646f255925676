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
