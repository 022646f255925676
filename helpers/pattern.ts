import { createContext, Script } from 'node:vm';
import { codeOf, messageOf } from './text.js';

const DEADLINE_MS = 1000;
let sandbox: { context: { work?: () => unknown }; script: Script } | undefined;

const FROM_JAVA: Record<string, string> = { '\\A': '(?<![^])', '\\z': '(?![^])', '\\Z': '(?=\\n?(?![^]))' };
/** JavaScript would take these for plain letters, and find nothing without a word. */
const FOREIGN = /^(\\[GhHRX]|&&\[|\[:(?:al(?:num|pha)|blank|x?digit|lower|punct|space|upper|word):\])$/;
const NEEDS_UNICODE = /(?<!\\)(\\\\)*\\[pPu]\{/;

function inJavaScript(part: string): string {
  if (FOREIGN.test(part))
    throw new Error(`A JavaScript pattern has no ${part}. Use \\s, \\w, \\d or a class such as [a-z].`);
  if (part.startsWith('\\Q')) return literalPattern(part.replace(/^\\Q|\\E$/g, ''));
  if (/^\\[pP][A-Z]$/.test(part)) return `${part.slice(0, 2)}{${part[2]}}`;
  // A pattern with a Unicode class may escape only what has a meaning.
  if (/^\\[ !"#%&',:;<=>@_`~-]$/.test(part)) return `\\x${part.charCodeAt(1).toString(16)}`;
  return FROM_JAVA[part] ?? part.replace('\\x{', '\\u{');
}

/** Clojure programmers write Java's patterns. */
const translated = (source: string) =>
  source.replace(/\\Q.*?(?:\\E|$)|\\[pP][A-Z]|\\x\{|\\.|&&\[|\[:\w+:\]/gs, inJavaScript);

/** The pattern that matches just a text. */
export const literalPattern = (text: string): string =>
  text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\0', '\\x00');

/** Compiles one of Java's patterns: a leading `(?i)`, `\Q…\E`, `\A`, `\z` and `\p{L}` work. Throws with the cure. */
export function javaPattern(source: string, flags = ''): RegExp {
  const [prefix = '', inline = ''] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  const rest = translated(source.slice(prefix.length));
  const unicode = NEEDS_UNICODE.test(rest) ? 'u' : '';
  try {
    return new RegExp(rest, [...new Set(flags + inline + unicode)].join(''));
  } catch (error) {
    const classes = unicode && ' Only Unicode names a class, as in \\p{L}.';
    throw new Error(
      `${messageOf(error)}. Put a backslash before any of ( ) [ ] * + ? that is literal.${classes}`,
    );
  }
}

/**
 * Runs `work`, which is synchronous, with a `javaPattern` for one second at most, so that a pattern such as
 * `(a+)+$` cannot hang the server.
 */
export function withPattern<Result>(source: string, work: (pattern: RegExp) => Result, flags = ''): Result {
  const pattern = javaPattern(source, flags);
  sandbox ??= { context: createContext({}), script: new Script('work()') };
  const { context, script } = sandbox;
  context.work = () => work(pattern);
  try {
    return script.runInContext(context, { timeout: DEADLINE_MS }) as Result;
  } catch (error) {
    // The timeout error is of the sandbox's realm, so it is no `instanceof Error` here.
    if (codeOf(Object.assign(new Error(), error)) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(
      `The pattern ${source} took over a second. Simplify it: avoid nested repeats like (a+)+.`,
    );
  } finally {
    context.work = undefined;
  }
}
