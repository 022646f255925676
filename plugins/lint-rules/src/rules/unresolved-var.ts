import type { CheckedFile, CheckedSymbol, LintRule } from 'replwright/services';
import { mayBeMacroWord } from '../forms.js';
import { isPlainSlip, nearestName, suggestionOr, WAS_REMOVED } from '../spelling.js';
import { wasExchanged } from '../written.js';

const QUALIFIED = /(?<=\/)[^\s()[\]{}"/]+/;

/** A var that a macro makes unseen mostly has other users, and is hardly put in the place of another. */
const isUnheardOf = (symbol: CheckedSymbol, file: CheckedFile) =>
  wasExchanged(symbol.start, file) &&
  symbol.role === 'code' &&
  !mayBeMacroWord(symbol) &&
  file.matches(QUALIFIED, 'project').get(symbol.name) === 1;

export const unresolvedVar: LintRule = {
  id: 'unresolved-var',
  symbol(symbol, file) {
    const { name, lookup, runtime } = symbol;
    if (lookup.state !== 'absent') return undefined;
    const { namespace } = lookup;
    const subjects = [namespace, `${namespace}/${name}`];
    const near = nearestName(name, file.publics(namespace, runtime));
    const wasRemoved = file.wasAltered(`${namespace}/${name}`);
    if (wasRemoved && (lookup.open || (mayBeMacroWord(symbol) && !near)))
      return {
        message: `${namespace} seems to have no ${name}: ${WAS_REMOVED}`,
        subjects,
      };
    if (lookup.open) {
      if (!(near && isPlainSlip(name, near)) && !isUnheardOf(symbol, file)) return undefined;
      return {
        message: `${namespace} seems to have no ${name}: ${suggestionOr(near, 'no other code uses it')}`,
        subjects,
      };
    }
    // What a macro is given as a bare argument may be a word of its own language.
    if (mayBeMacroWord(symbol) && !near) return undefined;
    const cure = wasRemoved ? WAS_REMOVED : suggestionOr(near, 'define it there, or use another var');
    return { level: 'error', message: `${namespace} has no ${name}: ${cure}`, subjects };
  },
};
