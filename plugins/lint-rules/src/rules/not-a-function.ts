import { isOnly, needAt } from 'replwright/plugin';
import type { Binding, Call, CheckedFile, LintRule, Mistake, ValueType } from 'replwright/services';
import { cited } from '../forms.js';
import { invocationsOf, isScript } from '../invocations.js';
import { describe, isGuarded, isMeantToFail, misfit, REFERENCES } from '../misfits.js';

const hidesCore = ({ name }: Binding, { runtimes }: Call, { bundled }: CheckedFile) =>
  bundled.vars('clojure.core', runtimes[0] ?? 'clj')?.get(name)?.private === false;

const hiding = (name: string) => `it hides clojure.core/${name}, so rename the local`;

/** A use of a local as text or as a number, which shows that it is no function. */
function useAsValue(binding: Binding, { code }: Call, file: CheckedFile): Call | undefined {
  return code.calls.find((other) =>
    other.args.some((arg, index) => {
      if (!binding.uses.includes(arg.start) || code.meaningOf(arg).kind !== 'local' || !other.sure)
        return false;
      const overload = invocationsOf(other, file)[0]?.overload;
      const need = overload && needAt(overload, index, other.args.length);
      return (
        // A local `key` mostly holds a keyword, which can be both printed and called.
        (other.id === 'clojure.core/str' && binding.name !== 'key') ||
        need?.what === 'a number' ||
        need?.what === 'a string' ||
        other.head.text === binding.name
      );
    }),
  );
}

function hiddenFunction(call: Call, file: CheckedFile): Mistake | undefined {
  const { callee, head } = call;
  if (callee.kind !== 'local' || !hidesCore(callee.binding, call, file)) return undefined;
  const other = useAsValue(callee.binding, call, file);
  if (!other || (other.head.text !== head.text && isGuarded(head, undefined, call))) return undefined;
  const use = other.head.text === head.text ? 'itself' : other.head.text;
  return {
    start: head.start,
    message: `the local ${head.text} is called here, but is also given to ${use} as a value: ${hiding(head.text)}`,
  };
}

function cureFor(call: Call, type: ValueType, file: CheckedFile): string | undefined {
  const { head, callee, args, threaded } = call;
  if (callee.kind === 'local' && hidesCore(callee.binding, call, file)) return hiding(head.text);
  if (isOnly(type, ...REFERENCES)) return `deref it, as in @${cited(head)}`;
  if (threaded) return 'each step must be a function or a call';
  if (args.length === 0) return 'drop one pair of parentheses';
  if (head.kind === 'list') return 'to run forms in turn, use do';
  return head.kind === 'symbol' ? undefined : 'for a list of values, write a vector';
}

function wrongCallee(call: Call, file: CheckedFile): Mistake | undefined {
  const { head, callee, threaded } = call;
  // A macro that only resembles `->` may take other arguments before its steps.
  if (threaded && !threaded.by.coreForm) return undefined;
  if (callee.kind === 'class' && (!isScript(call) || callee.id.includes('/')))
    return {
      start: head.start,
      level: isScript(call) ? 'warning' : 'error',
      message: `${head.text} is a class, and cannot be called: to make one, write (${head.text}. …)`,
    };
  const type = file.typeOfCallee(call);
  if (!type) return hiddenFunction(call, file);
  const level = misfit(file.bundled.needs.fn, type, call);
  if (!level || isGuarded(head, type, call)) return undefined;
  const cure = cureFor(call, type, file);
  const subject = head.text === 'nil' ? 'nil' : `${cited(head)} is ${describe(type)}, and`;
  return { start: head.start, level, message: `${subject} cannot be called${cure ? `: ${cure}` : ''}` };
}

/** The special form wins over a function that is named `new`, and on the JVM it takes no local. */
function newOfLocal(call: Call): Mistake | undefined {
  const [first] = call.args;
  return first && !isScript(call) && call.code.meaningOf(first).kind === 'local'
    ? {
        start: first.start,
        level: call.runtimes.length > 1 ? 'warning' : 'error',
        message: `new takes the name of a class, and ${first.text} is a local`,
      }
    : undefined;
}

export const notAFunction: LintRule = {
  id: 'not-a-function',
  call(call, file) {
    if (call.sure && call.coreForm === 'new') return newOfLocal(call);
    const found = call.sure && !call.coreForm ? wrongCallee(call, file) : undefined;
    return found && !isMeantToFail(call) ? found : undefined;
  },
};
