import type { LintRule } from '../rule.js';

export const misindented: LintRule = {
  name: 'misindented',
  onlyWhenWritten: true,
  form({ index }, { world: { store }, file }) {
    const tree = store.syntax.parse(file.text);
    const node = tree.forms[index];
    const lines = node ? store.syntax.misindented(tree, node) : [];
    return lines.map(({ offset, message }) => ({ start: offset, level: 'warning', message, key: '' }));
  },
};
