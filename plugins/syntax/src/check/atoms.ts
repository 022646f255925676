/** What Clojure's reader refuses in a single token. Each function gives the cause, or nothing. */

const INTEGER = /^[-+]?(0|[1-9]\d*|0[xX][\da-fA-F]+|0[0-7]+)N?$/;
const FLOAT = /^[-+]?\d+(?!$)(\.\d*)?([eE][-+]?\d+)?M?$/;
const RATIO = /^[-+]?\d+\/0*[1-9]\d*$/;
const RADIX = /^[-+]?([1-9]\d?)[rR]([\da-zA-Z]+)$/;
const CHARACTER =
  /^\\(.|newline|space|tab|backspace|formfeed|return|u(?![dD][89a-fA-F])[\da-fA-F]{4}|o[0-3]?[0-7]{1,2})$/s;
const ESCAPE = /\\(?:[trn\\"bf]|u[\da-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}(?=[\s,";'@^`~()[\]{}\\%#\p{Cc}]))/uy;

export function numberFault(text: string): string | undefined {
  if (INTEGER.test(text) || FLOAT.test(text) || RATIO.test(text)) return undefined;
  const [, base, digits = ''] = RADIX.exec(text) ?? [];
  const radix = Number(base);
  const fits = radix >= 2 && radix <= 36 && [...digits].every((digit) => Number.parseInt(digit, 36) < radix);
  return fits ? undefined : `${text.slice(0, 40)} is not a number, and a symbol cannot start with a digit`;
}

export function characterFault(text: string): string | undefined {
  return CHARACTER.test(text) ? undefined : `${text.slice(0, 40)} is not a character`;
}

/** The offset of the first escape that a string may not have, or -1. */
export function badEscape(text: string): number {
  for (let at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', ESCAPE.lastIndex)) {
    ESCAPE.lastIndex = at;
    if (!ESCAPE.test(text)) return at;
  }
  return -1;
}

/** Symbols and keywords. */
export function nameFault(text: string, allowsInnerColons: boolean): string | undefined {
  if (text !== ':' && !text.includes('/') && !text.includes(':', 1)) return undefined;
  const emptyPart =
    text.length > 1 &&
    (text.startsWith('/') || (text.endsWith('/') && !text.endsWith('//') && text !== ':/'));
  const strayColon =
    text.endsWith(':') ||
    (!allowsInnerColons && text.includes('::', 1)) ||
    /.:\/[^/]*$/.test(text.slice(-200));
  // Since Clojure 1.12, `String/1` is the class of an array.
  const numbered = !allowsInnerColons && /^:.+\/\d[^/]*$|.\/(0|\d[^/]+)$/.test(text);
  return emptyPart || strayColon || numbered
    ? `${text.slice(0, 40)} is not a valid symbol or keyword`
    : undefined;
}

const INSTANT =
  /^"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])(T([01]\d|2[0-3])(:[0-5]\d(:([0-5]\d|60)(\.\d+)?)?)?)?)?)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)?"$/;
const UUID = /^"\+?[\da-f]+(-\+?[\da-f]+){4}"$/i;

/** The value of one of Clojure's own tags, as written. */
export function taggedFault(tag: string, value: string): string | undefined {
  // An escape could stand for any character.
  if (value.includes('\\')) return undefined;
  if (tag === 'inst' && !INSTANT.test(value)) return '#inst needs a time such as "2025-01-31T12:00:00Z"';
  return tag === 'uuid' && !UUID.test(value)
    ? '#uuid needs a string of five groups of hexadecimal digits'
    : undefined;
}

export function argumentFault(text: string): string | undefined {
  return /^%([&'#%]|[-+]?\d|$)/.test(text)
    ? undefined
    : `inside #(), ${text.slice(0, 40)} must be %, %& or % with a number`;
}
