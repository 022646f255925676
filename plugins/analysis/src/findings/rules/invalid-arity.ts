import { counted } from 'replwright/plugin';
import type { Arity } from '../../service.js';
import { accepts } from '../../walk/facts.js';
import { mayBeBound } from '../lookup.js';
import type { LintRule } from '../rule.js';

export function describeArities(arities: readonly Arity[]): string {
  let open = Math.min(...arities.filter(({ variadic }) => variadic).map(({ required }) => required));
  const fixed = [
    ...new Set(arities.filter(({ variadic }) => !variadic).map(({ required }) => required)),
  ].sort((a, b) => a - b);
  while (fixed.includes(open - 1)) open--;
  return [...fixed.filter((count) => count < open), ...(open < Infinity ? [`${open} or more`] : [])].join(
    ' or ',
  );
}

export const invalidArity: LintRule = {
  name: 'invalid-arity',
  symbol({ use, lookup, form }) {
    const { args } = use;
    if (args === undefined || lookup.state !== 'var' || !lookup.arities || accepts(lookup.arities, args))
      return undefined;
    if (use.manner === 'operand' || mayBeBound(use, form)) return undefined;
    const takes = describeArities(lookup.arities);
    const message = `${lookup.id} is called with ${counted(args, 'argument')} but takes ${takes}`;
    return {
      level: 'error',
      message,
      subjects: [lookup.id],
      key: `${use.name} ${args} ${takes}`,
    };
  },
};
