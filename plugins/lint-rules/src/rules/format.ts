import { counted, isOnly } from 'replwright/plugin';
import type { Call, CheckedFile, LintRule, Mistake, SyntaxNode, ValueKind } from 'replwright/services';
import { cited } from '../forms.js';
import { isScript } from '../invocations.js';
import { describe, isMeantToFail } from '../misfits.js';

const LOG =
  /^(clojure\.tools\.logging|taoensso\.timbre)\/(log|trace|debug|info|warn|error|fatal|report)(f?)$/;
const SPECIFIER = /%(?:(\d+)\$|(<))?[-#+ 0,(]*\d*(?:\.\d+)?([tT]?[a-zA-Z%]|.?)/gs;
const CONVERSION = /^([bBhHsScCdoxXeEfgGaA%n]|[tT][a-zA-Z])$/;

const TAKES: [conversions: string, what: string, kinds: ValueKind[]][] = [
  ['doxX', 'an integer', ['integer']],
  ['eEfgG', 'a decimal number', ['fraction']],
  ['cC', 'a character', ['char', 'integer']],
];

interface Specifier {
  text: string;
  conversion: string;
  /** Undefined for `%%` and `%n`. */
  index: number | undefined;
}

function specifiersIn(template: string): Specifier[] {
  let [next, last] = [0, 0];
  return [...template.matchAll(SPECIFIER)].map(([text, place, same, conversion = '']) => {
    if (conversion === '%' || conversion === 'n') return { text, conversion, index: undefined };
    last = place ? Number(place) - 1 : same ? last : next++;
    return { text, conversion, index: last };
  });
}

const countFor = (specifiers: Specifier[]) => Math.max(0, ...specifiers.map(({ index = -1 }) => index + 1));

/** The text of a string that is written out, perhaps in pieces. */
function textOf(node: SyntaxNode | undefined, call: Call): string | undefined {
  const origin = node && call.code.originOf(node);
  if (origin?.kind === 'string') return origin.text.includes('\\u') ? undefined : origin.text.slice(1, -1);
  const meaning = origin && call.code.meaningOf(origin);
  if (meaning?.kind !== 'call' || meaning.call.id !== 'clojure.core/str' || meaning.call.threaded)
    return undefined;
  const pieces = meaning.call.args.map((arg) => textOf(arg, call));
  return pieces.includes(undefined) ? undefined : pieces.join('');
}

function wrongType(
  { text, conversion }: Specifier,
  node: SyntaxNode,
  call: Call,
  file: CheckedFile,
): Mistake | undefined {
  const [, what, kinds] = TAKES.find(([conversions]) => conversions.includes(conversion)) ?? [];
  const type = kinds && file.typeOf(node, call.code);
  if (!type || type.kinds.length === 0 || isOnly(type, 'nil')) return undefined;
  if (type.kinds.some((kind) => kind === 'object' || kinds.includes(kind))) return undefined;
  const cure = isOnly(type, 'integer') ? 'wrap it in double' : isOnly(type, 'fraction') ? 'use %f' : 'use %s';
  const level = type.hinted || type.kinds.includes('nil') ? 'warning' : 'error';
  return {
    start: node.start,
    level,
    message: `${text} takes ${what}, but ${cited(node)} is ${describe(type)}: ${cure}`,
  };
}

/** Only Java's formatter is `strict`. Others pass over what they do not understand. */
function wrongFormat(call: Call, at: number, strict: boolean, file: CheckedFile): Mistake | undefined {
  const template = textOf(call.args[at], call);
  if (template === undefined || (!strict && (!template.includes('%') || /%\(|\$/.test(template))))
    return undefined;
  const { start } = call.head;
  const args = call.args.slice(at + 1);
  const all = specifiersIn(template);
  const isValid = ({ conversion, text }: Specifier) =>
    strict ? CONVERSION.test(conversion) : /^%[-0+]*\d*(\.\d+)?[sfdiu%]$/.test(text);
  const unknown = strict ? all.find((one) => !isValid(one)) : undefined;
  if (unknown)
    return {
      start,
      level: 'error',
      message: `${unknown.text} is no format specifier: use %s for any value, or %% for a percent sign`,
    };
  // What a lenient formatter makes of a stray percent sign is its own affair.
  if (!strict && all.some((one) => !isValid(one) && !/^% |^%\W?$/.test(one.text))) return undefined;
  const specifiers = strict
    ? all
    : specifiersIn(
        all
          .filter(isValid)
          .map(({ text }) => text)
          .join(''),
      );
  const count = countFor(specifiers);
  if (count !== args.length)
    return {
      start,
      level: strict && count > args.length ? 'error' : 'warning',
      message: `the format takes ${counted(count, 'value')}, but ${call.head.text} is given ${args.length}`,
    };
  for (const specifier of strict ? specifiers : []) {
    const node = args[specifier.index ?? -1];
    const found = node && wrongType(specifier, node, call, file);
    if (found) return found;
  }
  return undefined;
}

/** A format that is given to a function which prints its arguments as they are. */
function unformatted(call: Call, at: number, cure: string): Mistake | undefined {
  const node = call.args[at];
  const count = node?.kind === 'string' ? (node.text.match(/%(s|d|\.\df)\b/g)?.length ?? 0) : 0;
  return node && count > 0 && count === call.args.length - at - 1
    ? { start: node.start, message: `${call.head.text} does not fill in a format: use ${cure}` }
    : undefined;
}

function check(call: Call, id: string, file: CheckedFile): Mistake | undefined {
  if (id === 'clojure.core/format' || id === 'clojure.core/printf') return wrongFormat(call, 0, true, file);
  // A format may be put together with `str`, and then a string mostly ends it, or it is handed straight on.
  const isText =
    id === 'clojure.core/str' &&
    !call.args.slice(1).some(({ kind }) => kind === 'string') &&
    !/format|f$/.test(call.parent?.head.text ?? '');
  if (isText || id === 'clojure.core/println')
    return unformatted(call, 0, isScript(call) && !isText ? 'str' : 'format');
  if (id.endsWith('/format')) return call.args.length > 1 ? wrongFormat(call, 0, false, file) : undefined;
  const [, , level, formats] = LOG.exec(id) ?? [];
  if (!level) return undefined;
  const first = level === 'log' ? 1 : 0;
  // An exception may come before the message.
  const mayBeException = call.args[first]?.kind !== 'string' && call.args[first + 1]?.kind === 'string';
  const at = mayBeException ? first + 1 : first;
  if (!formats) return level === 'log' ? undefined : unformatted(call, at, `${call.head.text}f`);
  const lead = call.args[first];
  if (
    mayBeException &&
    lead &&
    !isOnly(file.typeOf(lead, call.code), 'exception') &&
    !/^(e|ex|t|err|error|cause)$/.test(lead.text)
  )
    return undefined;
  return wrongFormat(call, at, !isScript(call), file);
}

export const format: LintRule = {
  id: 'format',
  call(call, file) {
    const id = call.sure && !call.coreForm ? call.id : undefined;
    const found = id ? check(call, id, file) : undefined;
    return found && !isMeantToFail(call) ? found : undefined;
  },
};
