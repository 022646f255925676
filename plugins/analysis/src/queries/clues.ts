import { literalPattern } from 'replwright/plugin';
import { bundledVars } from '../tables/runtime.js';
import { CORE, munged, split } from '../walk/names.js';

// These tell from its text alone that a file cannot matter to a question, which spares walking it.
// Each must let through all that the walk would find, and clues.test.js holds them to that.

const IN_NAME = /[\w*!?<>-]/;

function someOccurrence(
  text: string,
  word: string,
  fits: (before: string, after: string, at: number) => boolean,
): boolean {
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1))
    if (fits(text.charAt(at - 1), text.charAt(at + word.length), at)) return true;
  return false;
}

const isWhole = (text: string, before: string, after: string, at: number) =>
  !IN_NAME.test(after) && (!IN_NAME.test(before) || /^(\.-|->)$/.test(text.slice(at - 2, at)));

/** Whether a word may stand as a whole name, or as the field in `.-name` or the class in `->Name`. */
export const mayHoldName = (text: string, name: string): boolean =>
  someOccurrence(text, name, (before, after, at) => isWhole(text, before, after, at));

/** The name in an `ns` form follows no bracket, as that in a libspec does. */
export const mayDeclare = (text: string, namespace: string): boolean =>
  someOccurrence(text, namespace, (before, after) => /[\s,'}]/.test(before) && !/[\w./-]/.test(after));

/** What the index lists of a file, each as a text that no other kind of term has. */
export const TERMS = {
  use: (id: string) => `u${id}`,
  /** A name that is quoted, a method's, or unresolved. */
  unsure: (name: string) => `?${name}`,
  /** A qualified symbol or keyword as it is written. */
  written: (symbol: string) => `w${symbol}`,
  /** An id, or a name alone. */
  defined: (name: string) => `d${name}`,
  /** A namespace that is required or named in any way. */
  namespace: (name: string) => `n${name}`,
  declared: (name: string) => `o${name}`,
  loading: 'l',
};

/** What a file must have to matter to a question. */
export interface Clue {
  /** A file of the index matters if it has one of these. Without them, the index cannot tell. */
  terms?: readonly string[];
  /** Or else if it has one of these, and its text is admitted. */
  hints?: readonly string[];
  /** For ripgrep, the rarest first. Each matches a line of every text that is admitted. */
  patterns: readonly string[];
  admits(text: string, path?: string): boolean;
}

export const ANY_FILE: Clue = { patterns: [], admits: () => true };

const longestFirst = (texts: readonly string[]) => texts.toSorted((a, b) => b.length - a.length);

export const anyOf = (texts: readonly string[]): string => [...new Set(texts)].map(literalPattern).join('|');

export const anyName = (...names: string[]): Clue => ({
  patterns: [anyOf(names)],
  admits: (text) => names.some((name) => mayHoldName(text, name)),
});

/** A string, a comment, or a character that would otherwise start one or count as a bracket. */
const INERT = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"|;[^\r\n]*|\\[";\\()[\]{}]`;
const BRACKETS = new RegExp(String.raw`${INERT}|([([{])|([)\]}])`, 'g');

function isBalanced(text: string): boolean {
  const open: string[] = [];
  for (const { 1: opener, 2: closer } of text.matchAll(BRACKETS)) {
    if (opener) open.push(opener);
    else if (closer && !['()', '[]', '{}'].includes(open.pop() + closer)) return false;
  }
  return open.length === 0;
}

/** Like `anyName`, but what stands only in strings, comments and plain keywords is no symbol. */
export function anySymbol(...names: string[]): Clue {
  const { patterns, admits } = anyName(...names);
  const pieces = new RegExp(String.raw`${INERT}|("|#!)|(?<![\s([{]:)(${anyOf(longestFirst(names))})`, 'g');
  const inCode = (text: string) => {
    // After a quote that is never closed, strings cannot be told from code.
    for (const { 1: doubt, 2: name, index } of text.matchAll(pieces))
      if (doubt || (name && isWhole(text, text.charAt(index - 1), text.charAt(index + name.length), index)))
        return true;
    return false;
  };
  // In a broken file, two lost quotes may have made a string of the code between them.
  return { patterns, admits: (text) => admits(text) && (inCode(text) || !isBalanced(text)) };
}

export const allTexts = (texts: readonly string[]): Clue => ({
  patterns: longestFirst(texts).map(literalPattern),
  admits: (text) => texts.every((one) => text.includes(one)),
});

/** Many files have a name such as `create`, and few of them reach one namespace. */
export const both = (name: Clue, namespace: Clue): Clue => ({
  patterns: [...namespace.patterns, ...name.patterns],
  admits: (text) => name.admits(text) && namespace.admits(text),
});

export const declaring = (namespace: string): Clue => ({
  terms: [TERMS.declared(namespace)],
  patterns: reaching(namespace).patterns,
  admits: (text) => namespace === 'user' || mayDeclare(text, namespace),
});

/** What follows `app.cart` in `[app.cart.items :as items]`, which is another namespace and no class of that one. */
const LONGER_LIBRARY = /\.[\w.-]+\s+:(as|refer)\b/y;

/** A prefix list splits a name at a dot, and a class's package has underscores for its hyphens. */
export function reaching(namespace: string | undefined): Clue {
  if (!namespace || namespace === CORE || namespace === 'user') return ANY_FILE;
  const steps = longestFirst(namespace.split('.'));
  const prefixes = [...namespace.matchAll(/\./g)].map(({ index }) => namespace.slice(0, index));
  const opensList = (before: string, after: string) => /[\s([]/.test(before) && /[\s,([]/.test(after);
  const inPrefixList = (text: string) =>
    steps.every((step) => mayHoldName(text, step)) &&
    prefixes.some((prefix) =>
      someOccurrence(
        text,
        prefix,
        (before, after, at) => opensList(before, after) && text[at + prefix.length + 1] !== ':',
      ),
    );
  const names = [namespace, munged(namespace), 'in-ns'];
  const standsIn = (text: string) => (name: string) =>
    someOccurrence(text, name, (before, after, at) => {
      LONGER_LIBRARY.lastIndex = at + name.length;
      return isWhole(text, before, after, at) && !(after === '.' && LONGER_LIBRARY.test(text));
    });
  const lists = prefixes.length > 0 ? [String.raw`(^|[\s(\[])(${anyOf(prefixes)})([\s,(\[]([^:]|$)|$)`] : [];
  return {
    patterns: [[anyOf(names), ...lists].join('|')],
    admits: (text) => names.some(standsIn(text)) || inPrefixList(text),
  };
}

/** For an id, or for a name in any namespace. `->Point` and `map->Point` are not written where they are defined. */
export function defining(id: string): Clue {
  const [namespace, name] = split(id.replace(/^:/, ''));
  const written = anyName(name.replace(/^(map)?->(?=.)/, ''));
  const clue = { ...both(written, reaching(namespace)), terms: [TERMS.defined(id)] };
  if (!namespace || namespace === 'user' || id.startsWith(':')) return clue;
  // Another namespace can only implement a multimethod, and does not call it for that.
  const isFunction = bundledVars(namespace, 'clj')?.get(name)?.arities !== undefined;
  const isNoCall = (text: string) => (_: string, __: string, at: number) =>
    !/\(([\w.-]+\/)?$/.test(text.slice(Math.max(0, at - 80), at));
  const mayDefine = (text: string) =>
    mayDeclare(text, namespace) ||
    mayHoldName(text, 'in-ns') ||
    (!isFunction && someOccurrence(text, name, isNoCall(text)));
  return { ...clue, admits: (text) => clue.admits(text) && mayDefine(text) };
}

/** For a name as it is written, with any alias. */
export const writing = (qualifier: string | undefined, name: string): Clue =>
  qualifier
    ? {
        terms: [TERMS.written(`${qualifier}/${name}`)],
        patterns: [qualifier, name].map(literalPattern),
        admits: (text) => mayHoldName(text, name) && mayHoldName(text, qualifier),
      }
    : anyName(name);

/** For the files that may load one which uses a namespace. */
export const loadingFor = (namespace: string): Clue => ({
  ...both(
    { patterns: [String.raw`[(:/]load(\s|$)`], admits: (text) => /[(:/]load\s/.test(text) },
    reaching(namespace),
  ),
  terms: [],
  hints: [TERMS.loading],
});

/** For a var, a namespace or a keyword as someone may ask about it. */
export function clueTo(written: string): Clue {
  const isNamespace = /^[^:/]+\.[^/]+$/.test(written);
  return isNamespace ? reaching(written) : defining(written.replace(/^::(.*\/)?/, ''));
}

/** What an id may have that the file of its definition has not, as `map->Box` and `clojure.core/print-method` do. */
const UNWRITTEN = 'map- user clojure core';

/** For the definitions whose id holds all of some texts, in either case. */
export function definingAll(texts: readonly string[]): Clue {
  const pieces = longestFirst(texts.flatMap((text) => text.toLowerCase().split(/[:/.>]/))).filter(
    (piece) => !UNWRITTEN.includes(piece),
  );
  return {
    patterns: pieces.map((piece) => `(?i)${anyOf([piece, 'in-ns'])}`),
    admits(text) {
      const lower = text.toLowerCase();
      return pieces.every((piece) => lower.includes(piece)) || mayHoldName(text, 'in-ns');
    },
  };
}

/** A re-export is given `impl/total` or `[impl total]`, perhaps after a comment or metadata. */
const EXPORT =
  /[(/](?:export|re-?export|import-)[^\s,()[]*[\s,]*(?:[;#^]|[^\s()]+\/|\[[\s,]*[^\s,\]]+[\s,]+[^\s,\]])/;
const MAKES_MACRO = new RegExp(
  String.raw`\(defmacro\s+([\w*!?<>-]+)\s|def\w*-?macro|:macro\b|setMacro|[(/]defalias|${EXPORT.source}`,
  'g',
);

/** A text that holds the name of each macro that a file may make or re-export. Undefined where any name may be one. */
export function macroText(text: string): string | undefined {
  if (/[(:](load|intern)\s/.test(text)) return undefined;
  let found = '';
  let end = 0;
  for (const { index, 1: name } of text.matchAll(MAKES_MACRO)) {
    if (name) found += ` ${name} `;
    if (name || index < end) continue;
    end = text.indexOf('\n(', index) + 1 || text.length;
    found += text.slice(Math.max(0, text.lastIndexOf('\n(', index)), end);
  }
  return found;
}
