import type { LintRule } from 'replwright/services';
import { among } from '../flow.js';
import { cited } from '../forms.js';

const keyed = among('get assoc update dissoc');

export const pathAsKey: LintRule = {
  id: 'path-as-key',
  onlyWhenWritten: true,
  callees: keyed.names,
  call(call, file) {
    const [map, key] = call.args;
    const name = key?.kind === 'vector' && keyed(call);
    const [first, second = first] = name ? call.code.forms(key) : [];
    if (!name || !map || first?.kind !== 'keyword' || !second) return undefined;
    // A lookup ref is one key, and so is a vector that the file has as a map's key.
    if (/^::|\//.test(first.text) && second.kind !== 'keyword') return undefined;
    if (file.text.includes(`{[${first.text} `) || file.text.includes(`[[${first.text} `)) return undefined;
    const cure = name === 'dissoc' ? 'give it each key, or use update-in' : `for a path, use ${name}-in`;
    return { start: key.start, message: `${name} takes ${cited(key)} as one key: ${cure}` };
  },
};
