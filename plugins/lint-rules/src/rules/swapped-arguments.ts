import type { LintRule } from 'replwright/services';
import { among, isPlain } from '../flow.js';
import { arityFor, onlyArityOf, parametersOf } from '../parameters.js';

/** Names of peers, which are swapped on purpose: `a` and `b`, `p1` and `p2`, `from` and `to`. */
const PEER =
  /^.$|\d|'$|(^|-)(from|to|left|right|old|new|start|end|src|source|dest|target|width|height|first|second|this|that|other|prev|next|min|max|[abxy])(-|$)/;

const partial = among('partial');

export const swappedArguments: LintRule = {
  id: 'swapped-arguments',
  call(call, file) {
    const { code, node } = call;
    if (call.args.length < 2 || call.coreForm || !call.args.some(({ kind }) => kind === 'symbol'))
      return undefined;
    const [first, ...rest] = call.args;
    const target = first && partial(call) ? code.meaningOf(first) : undefined;
    const [id, args] = target?.kind === 'var' ? [target.id, rest] : [call.id, call.args];
    const [runtime] = call.runtimes;
    if (!id || !runtime || id.startsWith('clojure.')) return undefined;
    const arity = target ? onlyArityOf(id, runtime, file) : arityFor(id, args.length, runtime, file);
    // The names in a protocol bind nothing, so nobody keeps them right.
    if (!arity || /^\[(_|this)\s/.test(arity.text)) return undefined;
    const names = parametersOf(arity.text, file)
      .slice(0, arity.required)
      .map(({ text }) => text);
    for (const [at, own] of names.entries()) {
      const arg = args[at];
      const place = arg?.kind === 'symbol' && arg.text !== own ? names.indexOf(arg.text) : -1;
      const there = args[place]?.text;
      if (!arg || place < 0 || there === arg.text || PEER.test(arg.text)) continue;
      // One name in another's place is told only to the write that puts it there.
      const isSwap = there === own && (!PEER.test(own) || own.length === 1);
      if (!isSwap && !(file.written && !there?.includes(arg.text) && !PEER.test(own) && !own.startsWith('_')))
        continue;
      // An `id` may well be the `file-id`.
      if (!isSwap && own.endsWith(`-${arg.text}`)) continue;
      // A function may well call its own arity with the arguments in another order.
      const isRecursive =
        file.formAt(node.start)?.definitions.some((one) => one.id === id) &&
        code.calls[0]?.bodies.findLast(({ params }) => params.start < node.start)?.params.text === arity.text;
      if (isRecursive || code.meaningOf(arg).kind !== 'local' || !isPlain(call)) return undefined;
      return {
        start: node.start,
        message: `${id} takes ${arity.text.replace(/\s+/g, ' ')}, but is given ${arg.text} as argument ${at + 1}: check their order`,
        subjects: [id],
        key: `${id} ${arg.text}`,
      };
    }
    return undefined;
  },
};
