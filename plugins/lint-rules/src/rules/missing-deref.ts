import { needAt } from 'replwright/plugin';
import type { Binding, Call, CheckedFile, LintRule, Mistake, SyntaxNode } from 'replwright/services';
import { callsAround, isInside } from '../flow.js';
import { invocationsOf } from '../invocations.js';
import { isGuarded, REFERENCES } from '../misfits.js';

interface Use {
  node: SyntaxNode;
  by: string;
  isReference: boolean;
}

function usesIn(call: Call, file: CheckedFile): Use[] {
  const { args, head, code } = call;
  const overload = invocationsOf(call, file)[0]?.overload;
  return args.flatMap((node, at): Use[] => {
    const [inner] = node.kind === 'deref' ? code.forms(node) : [];
    if (inner) return [{ node: inner, by: '@', isReference: true }];
    const kinds = node.kind === 'symbol' && overload ? needAt(overload, at, args.length)?.kinds : undefined;
    const [isReference, isMixed] = new Set(kinds?.map((kind) => kind === 'var' || REFERENCES.includes(kind)));
    return isReference === undefined || isMixed !== undefined || kinds?.includes('object')
      ? []
      : [{ node, by: head.text, isReference }];
  });
}

/** Whether a conditional has one use in a branch and another in a later one, so that each may get what it needs. */
const areAlternatives = (first: Use, { node }: Use, call: Call) =>
  [...callsAround(call)].some(
    ({ coreForm = '', args }) =>
      /^(if|cond|case)/.test(coreForm) &&
      args.slice(1).some((arg) => isInside(arg, first.node.start) && !isInside(arg, node.start)),
  );

const firstUses = new WeakMap<Binding, Use | 'told'>();

/** A local of no known type that one use takes for a reference, and another for what that holds. */
export const missingDeref: LintRule = {
  id: 'missing-deref',
  onlyWhenWritten: true,
  call: (call, file) =>
    (call.sure ? usesIn(call, file) : []).flatMap((use): Mistake[] => {
      const meaning = call.code.meaningOf(use.node);
      if (meaning.kind !== 'local' || use.node.text.startsWith('%')) return [];
      const { binding } = meaning;
      const first = firstUses.get(binding);
      if (!first) firstUses.set(binding, use);
      if (!first || first === 'told' || first.isReference === use.isReference) return [];
      if (areAlternatives(first, use, call)) return [];
      firstUses.set(binding, 'told');
      const [reference, value] = use.isReference ? [use, first] : [first, use];
      // A type may be both, and then the file shows that more than once.
      const isBoth = file.text.split(`(${value.by} ${binding.name})`).length > 2;
      if (isBoth || file.typeOf(use.node, call.code) || isGuarded(use.node, undefined, call)) return [];
      const message = `${reference.by} takes ${binding.name} as a reference, but ${value.by} as a value: write @${binding.name}`;
      return [{ start: value.node.start, message, key: binding.name }];
    }),
};
