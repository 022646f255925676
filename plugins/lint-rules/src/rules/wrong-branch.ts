import { needAt, pairsOf } from 'replwright/plugin';
import type {
  Binding,
  Call,
  CheckedFile,
  LintRule,
  Mistake,
  SyntaxNode,
  ValueKind,
} from 'replwright/services';
import { cited, formOf } from '../forms.js';
import { invocationsOf, nameOf } from '../invocations.js';
import { describe, isMeantToFail, misfit } from '../misfits.js';

const HOLDS = new Map<string, ValueKind[]>(
  Object.entries<ValueKind[]>({
    'nil?': ['nil'],
    'string?': ['string'],
    'keyword?': ['keyword'],
    'symbol?': ['symbol'],
    'number?': ['integer', 'fraction'],
    'map?': ['map'],
    'vector?': ['vector'],
    'set?': ['set'],
  }).map(([name, kinds]) => [`clojure.core/${name}`, kinds]),
);

type Branch = [test: SyntaxNode | undefined, passed: boolean, forms: readonly (SyntaxNode | undefined)[]];

function branchesOf(form: string, args: readonly SyntaxNode[]): Branch[] {
  const [test, ...rest] = args;
  const passed = !form.endsWith('-not');
  if (form === 'cond') return pairsOf(args).map(([one, value]) => [one, true, [value]]);
  if (form === 'when' || form === 'when-not') return [[test, passed, rest]];
  return [
    [test, passed, rest.slice(0, 1)],
    [test, !passed, rest.slice(1)],
  ];
}

/** The local that a test is about, and what it is once the test has passed or failed. */
function learnt(test: SyntaxNode, passed: boolean, { code }: Call): [Binding, ValueKind[]] | undefined {
  const meaning = code.meaningOf(test);
  if (meaning.kind === 'local') return passed ? undefined : [meaning.binding, ['nil', 'boolean']];
  const { id = '', args: [subject] = [] } = meaning.kind === 'call' ? meaning.call : {};
  const kinds = passed
    ? HOLDS.get(id)
    : id === 'clojure.core/some?'
      ? HOLDS.get('clojure.core/nil?')
      : undefined;
  const local = kinds && subject && code.meaningOf(subject);
  return kinds && local?.kind === 'local' ? [local.binding, kinds] : undefined;
}

function wrongIn([test, passed, forms]: Branch, around: Call, file: CheckedFile): Mistake | undefined {
  const [first, last] = [forms[0], forms.at(-1)];
  const [binding, kinds] = (test && first && learnt(test, passed, around)) || [];
  // A local with no pattern may be a field that can be set.
  if (!test || !first || !last || !binding?.pattern || !kinds) return undefined;
  const uses = binding.uses.filter((start) => first.start <= start && start < last.end);
  for (const call of uses.length > 0 ? around.code.calls : []) {
    if (
      call.node.start < first.start ||
      call.node.start >= last.end ||
      call.macros.length > around.macros.length
    )
      continue;
    const index = call.args.findIndex(({ start, kind }) => kind === 'symbol' && uses.includes(start));
    const [invocation] = index < 0 || !isReachedFrom(around, call) ? [] : invocationsOf(call, file);
    const need = invocation?.overload && needAt(invocation.overload, index, call.args.length);
    const is = kinds.includes('boolean') ? 'nil or false' : describe({ kinds });
    const where = `${binding.name} is ${is} here, where ${cited(test)} ${passed ? 'holds' : 'fails'}`;
    const start = call.args[index]?.start ?? call.node.start;
    const isRead =
      invocation && (call.id === 'clojure.core/str' || call.head.kind === 'keyword') && kinds.includes('nil');
    if (isRead && file.written) return { start, message: `${where}: was another name meant?` };
    if (!need || misfit(need, { kinds }, call) !== 'error' || isMeantToFail(call)) continue;
    return {
      start,
      level: 'error',
      message: `${nameOf(call.head)} takes ${need.what}, but ${where}`,
    };
  }
  return undefined;
}

/** Whether no other test stands between a branch and a call in it. */
function isReachedFrom(branching: Call, { parent }: Call): boolean {
  if (!parent || parent === branching) return true;
  return /^(|let|do|->>?)$/.test(parent.coreForm ?? '') && isReachedFrom(branching, parent);
}

/** A local that is used as what a test has just shown it not to be, as when the branches are swapped. */
export const wrongBranch: LintRule = {
  id: 'type-mismatch',
  callees: ['if', 'if-not', 'when', 'when-not', 'cond'],
  call(call, file) {
    const form = formOf(call);
    if (!/^((if|when)(-not)?|cond)$/.test(form)) return undefined;
    return branchesOf(form, call.args).flatMap((branch) => wrongIn(branch, call, file) ?? []);
  },
};
