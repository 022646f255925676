import { accepts } from 'replwright/plugin';
import type { Arity, CheckedSymbol, LintRule } from 'replwright/services';
import { calledWith, describeArities } from '../arities.js';
import { error, formOf } from '../forms.js';

/** The least and the most arguments of the special forms that have limits. */
const COUNTS = new Map<string, [number, number]>([
  ['.', [2, Infinity]],
  ['if', [2, 3]],
  ['monitor-enter', [1, 1]],
  ['monitor-exit', [1, 1]],
  ['new', [1, Infinity]],
  ['quote', [1, Infinity]],
  ['set!', [2, 3]],
  ['throw', [1, 1]],
  ['var', [1, 1]],
]);

/** The names of macros that only run their body, in some setting. */
const WRAPPER =
  /(^|\/)(with|when|if|let|try|do|def|time|log|measure|span|trace|profile|retry|catch|assert)(?!to)[^>]*$/;

/** The names of macros that put a value into the calls that they are handed. */
const THREADS = /[<>]|to$|thread|chain|pipe|flow|select|query|update|insert|delete/;

/** Whether a macro that is handed a call may add an argument to it, or take it as a word of its own language. */
function mayBeRewritten(
  { args = 0, macros: [macro], lookup, start, form }: CheckedSymbol,
  arities: readonly Arity[],
  isWritten: boolean,
): boolean {
  const calls = form.code().flatMap(({ calls }) => calls);
  const call = calls.find(({ head }) => head.start === start);
  const isArgument =
    call?.parent?.head.text === macro?.name && call?.parent?.args.some(({ bare }) => bare === call.node);
  if (!macro || !call || !isArgument || (call.args[0]?.bare.kind === 'vector' && call.args.length > 1))
    return true;
  if (WRAPPER.test(macro.name)) return false;
  // A macro that only evaluated this argument would have been seen through.
  if (macro.certain && arities.some(({ required }) => required > args)) return true;
  // Languages of queries and patterns borrow core's names.
  const isCore = lookup.state === 'var' && lookup.id.startsWith('clojure.core/');
  const isLikelyFunction = isWritten && !isCore && !macro.certain && !THREADS.test(macro.name);
  const mayThread =
    !isLikelyFunction && call.parent?.args[0]?.bare !== call.node && accepts(arities, args + 1);
  return mayThread || (isCore && macro.certain);
}

/** Whether a `with-redefs` around a name gives it another function. */
const isRedefined = ({ form, start, text }: CheckedSymbol) =>
  form
    .code()
    .flatMap(({ calls }) => calls)
    .some(
      ({ coreForm, node, args: [bindings] }) =>
        coreForm === 'with-redefs' &&
        bindings &&
        bindings.end < start &&
        start < node.end &&
        bindings.forms.some((one, index) => index % 2 === 0 && one.text === text),
    );

export const invalidArity: LintRule = {
  id: 'invalid-arity',
  symbol(symbol, file) {
    const { name, args, lookup } = symbol;
    if (args === undefined || lookup.state !== 'var' || !lookup.arities || accepts(lookup.arities, args))
      return undefined;
    if (
      symbol.mayBeBound ||
      (symbol.operand && mayBeRewritten(symbol, lookup.arities, file.written !== undefined))
    )
      return undefined;
    if (isRedefined(symbol)) return undefined;
    const takes = describeArities(lookup.arities);
    const message = `${calledWith(lookup.id, args)} but takes ${takes}`;
    const about = { subjects: [lookup.id], key: `${name} ${args} ${takes}` };
    return symbol.operand
      ? { ...about, message: `${message}, unless ${symbol.macros[0]?.name} rewrites the call` }
      : { ...about, level: 'error', message };
  },
  call(call) {
    const { head, node, recurArity } = call;
    const form = formOf(call);
    if (!form && (head.kind !== 'keyword' || !call.sure)) return undefined;
    const count = call.args.length;
    if (!form)
      return count < 1 || count > 2
        ? error(head, `${calledWith(`the keyword ${head.text}`, count)} but takes 1 or 2`)
        : undefined;
    if (form === 'recur' && call.placement === 'tail' && count !== (recurArity ?? count))
      return error(node, `${calledWith(form, count)} but its loop or function takes ${recurArity}`);
    const [least = 0, most = Infinity] = COUNTS.get(form) ?? [];
    if (least <= count && count <= most) return undefined;
    const takes = least === most ? least : most === Infinity ? `${least} or more` : `${least} or ${most}`;
    const cure = form === 'if' && count > most ? ': wrap several forms in do' : '';
    return error(node, `${calledWith(form, count)} but takes ${takes}${cure}`);
  },
};
