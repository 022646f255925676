import type { LintRule } from 'replwright/services';
import { isPlain } from '../flow.js';
import { arityFor, parametersOf } from '../parameters.js';

/** The rest of one function's arguments, handed as one argument to the rest of another's that has the same name. */
export const missingApply: LintRule = {
  id: 'missing-apply',
  onlyWhenWritten: true,
  call(call, file) {
    const {
      args,
      code,
      runtimes: [runtime],
    } = call;
    const last = args.at(-1);
    if (last?.kind !== 'symbol' || call.coreForm || !code.node.text.includes(`& ${last.text}]`))
      return undefined;
    const meaning = code.meaningOf(last);
    const isRest = meaning.kind === 'local' && 'from' in (meaning.binding.path.at(-1) ?? {});
    const arity = isRest && call.id && runtime ? arityFor(call.id, args.length, runtime, file) : undefined;
    if (!arity?.variadic || arity.required !== args.length - 1 || !isPlain(call) || !file.typeOfCallee(call))
      return undefined;
    return parametersOf(arity.text, file).at(-1)?.text === last.text && !call.id?.startsWith('clojure.')
      ? { start: last.start, message: `${call.head.text} takes ${last.text} one by one: call it with apply` }
      : undefined;
  },
};
