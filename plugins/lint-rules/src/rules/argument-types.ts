import { isOnly, needAt } from 'replwright/plugin';
import type { Call, CheckedFile, LintRule, Mistake, Need, SyntaxNode, ValueType } from 'replwright/services';
import { cited } from '../forms.js';
import { type Argument, type Invocation, invocationsOf, nameOf, typeOfArgument } from '../invocations.js';
import { describe, fitsInScript, isGuarded, isMeantToFail, misfit, REFERENCES } from '../misfits.js';

const MIRRORED: Record<string, string> = {
  '->': '->>',
  '->>': '->',
  'some->': 'some->>',
  'some->>': 'some->',
  'cond->': 'cond->>',
  'cond->>': 'cond->',
};

function subjectOf({ node, from }: Argument, { threaded, args }: Call): string {
  if (!node) return from ? `each element of ${cited(from)}` : 'it';
  return threaded && node === args[threaded.index] && node.kind !== 'symbol'
    ? 'the threaded value'
    : cited(node);
}

/** The cure that lies in the value itself. */
function cureFor(need: Need, type: ValueType, node: SyntaxNode | undefined): string | undefined {
  const { kind, text = '' } = node ?? {};
  if (isOnly(type, ...REFERENCES) && !need.kinds.includes('atom'))
    return kind === 'symbol' ? `deref it, as in @${text}` : 'deref it with @';
  if (kind === 'symbol' && type.arities?.every(({ required }) => required === 0))
    return `call it, as in (${text})`;
  if (kind === 'keyword' && need.what.includes('of keys')) return `write [${text}]`;
  if (need.what === 'a set' && isOnly(type, 'seq', 'list', 'vector', 'nil')) return 'wrap it in set';
  if (kind === 'string' && need.what === 'a regex')
    return /^"[^\\.|*+?()[\]{}^$]*"$/.test(text) ? `write #${text}` : 'write it as #"…"';
  return undefined;
}

/** The cure that lies in the order of the arguments. The wrong one must be wanted where it goes, or the other here. */
function orderFor(
  { overload, args }: Invocation,
  wrong: number,
  call: Call,
  file: CheckedFile,
): string | undefined {
  if (!overload || call.head.kind === 'keyword') return undefined;
  const types = args.map((arg) => typeOfArgument(arg, call, file));
  const needOf = (index: number) => needAt(overload, index, args.length);
  const fits = (order: (ValueType | undefined)[]) =>
    order.every((type, index) => !misfit(needOf(index), type, call));
  const { threaded } = call;
  const macro = threaded?.by.coreForm ?? '';
  if (threaded && MIRRORED[macro] && args.length > 1) {
    const others = types.toSpliced(threaded.index, 1);
    const value = types[threaded.index];
    if (fits(threaded.index === 0 ? [...others, value] : [value, ...others]))
      return `${macro} puts the value ${threaded.index === 0 ? 'first' : 'last'}, and this step needs ${MIRRORED[macro]}`;
  }
  const isBundled = !needOf(wrong)?.because;
  const isLikely = (index: number) =>
    types[index] !== undefined ||
    (isBundled
      ? needOf(index) !== undefined ||
        args.length === 2 ||
        (index === wrong - 1 && call.id === 'clojure.core/reduce')
      : needOf(index) !== undefined && Math.abs(index - wrong) === 1);
  const other = types.findIndex(
    (type, index) => isLikely(index) && fits(types.with(wrong, type).with(index, types[wrong])),
  );
  if (other < 0) return undefined;
  return args.length === 2
    ? 'swap the arguments'
    : `swap arguments ${Math.min(wrong, other) + 1} and ${Math.max(wrong, other) + 1}`;
}

/** What a function needs may come from one that a test has replaced, as Midje's `provided` does too. */
const isRedefining = (call: Call | undefined): boolean =>
  call !== undefined &&
  (call.head.text.includes('with-redefs') ||
    call.args.some(({ forms }) => forms[0]?.text === 'provided') ||
    isRedefining(call.parent));

function wrongArgument(invocation: Invocation, call: Call, file: CheckedFile): Mistake | undefined {
  const { overload, args, callee, by, open } = invocation;
  let found: Mistake | undefined;
  for (let index = 0; overload && index < args.length && found?.level !== 'error'; index++) {
    const [arg = {}, need] = [args[index], needAt(overload, index, open ? Infinity : args.length)];
    const type = need && typeOfArgument(arg, call, file);
    const level = misfit(need, type, call);
    if (!need || !type || !level || isGuarded(arg.node, type, call) || (found && level !== 'error')) continue;
    if (need.because && isRedefining(call.parent)) continue;
    const own = cureFor(need, type, arg.node);
    const isSwapped = args.some(({ node }) => node?.kind === 'regex');
    const cure = (!isSwapped && own) || (by ? own : (orderFor(invocation, index, call, file) ?? own));
    const name = `${nameOf(callee)}${by ? `, which ${by.text} calls,` : ''}`;
    const place = `${args.length > 1 ? ` as argument ${index + 1}` : ''}${need.because ? ` (${need.because})` : ''}`;
    const isLiteral = arg.node?.text === 'nil';
    const given = isLiteral ? 'is given nil' : `${subjectOf(arg, call)} is ${describe(type)}`;
    const isElsewhere = !arg.node || arg.node.start < call.node.start;
    found = {
      start: isElsewhere ? callee.start : (arg.node ?? callee).start,
      level,
      message: `${name} takes ${need.what}${place}${level === 'warning' && fitsInScript(need, type, call) ? ' on the JVM' : ''}, but ${given}${cure ? `: ${cure}` : ''}`,
      subjects: call.id ? [call.id] : [],
      key: `${callee.bare.kind === 'symbol' ? callee.text : ''} ${index} ${need.what} ${type.kinds}`,
    };
  }
  return found;
}

/** A map that lacks a key which the function cannot do without, or has the wrong thing under it. */
function wrongEntry(
  { overload, args, callee }: Invocation,
  call: Call,
  file: CheckedFile,
): Mistake | undefined {
  for (const [index, need] of overload?.needs?.entries() ?? []) {
    const node = args[index]?.node;
    const given = need?.keys && node && file.typeOf(node, call.code)?.keys;
    if (!need?.keys || !node || !given || isRedefining(call.parent)) continue;
    // A key that the function does not read may be the missing one, misspelt, and is told as that.
    const hasOthers = Object.keys(given).some((key) => need.keys?.[key] === undefined);
    for (const [key, wanted] of Object.entries(need.keys)) {
      const isMissing = !(key in given);
      const type: ValueType | undefined = isMissing ? { kinds: ['nil'] } : (given[key] ?? undefined);
      const level = misfit(wanted ?? undefined, type, call);
      if (!wanted || !type || !level || (isMissing && (hasOthers || level !== 'error'))) continue;
      const found = isMissing ? 'has no such key' : `has ${describe(type)} there`;
      return {
        start: Math.max(node.start, call.node.start),
        level,
        message: `${nameOf(callee)} takes ${wanted.what} under ${key} (${wanted.because}), but ${subjectOf({ node }, call)} ${found}`,
        key: `${callee.text} ${key} ${type.kinds}`,
      };
    }
  }
  return undefined;
}

function unpaired(
  { overload, args, callee, by, open }: Invocation,
  call: Call,
  file: CheckedFile,
): Mistake | undefined {
  const last = args.at(-1);
  if (!overload?.pairs || open || !last?.node || (args.length - overload.required) % 2 === 0)
    return undefined;
  const isOption = overload.pairs === 'options';
  if (isOption && !misfit(file.bundled.needs.record, typeOfArgument(last, call, file), call))
    return undefined;
  if (isOption && last.node.kind !== 'keyword') return undefined;
  return {
    start: last.node.start < call.node.start ? callee.start : last.node.start,
    level: isOption || !call.runtimes.includes('clj') ? 'warning' : 'error',
    message: `${nameOf(callee)}${by ? `, which ${by.text} calls,` : ''} takes keys and values in pairs, but ${cited(last.node)} has no value`,
  };
}

/** The values that a call binds, walks or dereferences by syntax. */
function wrongValues(call: Call, file: CheckedFile): Mistake[] {
  const found: Mistake[] = [];
  const check = (user: string, need: Need | undefined, node: SyntaxNode | undefined) => {
    const type = need && node && file.typeOf(node, call.code);
    const level = misfit(need, type, call);
    if (!need || !node || !type || !level || isGuarded(node, type, call)) return;
    const cure = cureFor(need, type, node);
    const message = `${user} takes ${need.what}, but ${cited(node)} is ${describe(type)}${cure ? `: ${cure}` : ''}`;
    found.push({ start: node.start, level, message });
  };
  const dereference = (node: SyntaxNode | undefined) => {
    if (node?.kind === 'deref') check('@', file.bundled.needs.reference, call.code.forms(node)[0]);
  };
  for (const { node, takes, init } of call.patterns) {
    if (takes === 'element') check(call.head.text, file.bundled.needs.coll, init);
    else if (
      init &&
      node.kind !== 'symbol' &&
      !(/^(if|when)-/.test(call.coreForm ?? '') && isOnly(file.typeOf(init, call.code), 'nil', 'boolean'))
    )
      check(`the pattern ${cited(node)}`, file.needOf(node), init);
    dereference(init);
  }
  if (call.coreForm ? call.coreForm !== 'quote' : invocationsOf(call, file).length > 0)
    call.args.forEach(dereference);
  return found;
}

export const argumentTypes: LintRule = {
  id: 'type-mismatch',
  call(call, file) {
    if (!call.sure) return undefined;
    const found = wrongValues(call, file);
    for (const invocation of invocationsOf(call, file)) {
      const mistake =
        wrongArgument(invocation, call, file) ??
        wrongEntry(invocation, call, file) ??
        unpaired(invocation, call, file);
      if (!mistake) continue;
      found.push(mistake);
      break;
    }
    return found.length === 0 || isMeantToFail(call) ? undefined : found;
  },
};
