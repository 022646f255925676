import { distance } from 'fastest-levenshtein';

export const letters = (word: string) => [...word].sort().join('');

/** How many slips of the hand lie between two names. Swapping two letters is one. */
export function slips(one: string, other: string): number {
  if (Math.abs(one.length - other.length) > 3) return Infinity;
  const count = distance(one, other);
  return count === 2 && letters(one) === letters(other) ? 1 : count;
}

/** Unseen code may have `h2` beside `h1`, or `decay` beside `delay`, but hardly `dleay`. */
export const isPlainSlip = (name: string, near: string): boolean =>
  slips(name, near) === 1 &&
  (letters(name) === letters(near) || (name.length > 7 && !/\d/.test(name) && name.at(-1) === near.at(-1)));

/** A letter that moves further often makes another word, as `stored` is beside `sorted`. */
function hasNeighboursSwapped(name: string, near: string): boolean {
  const at = [...name].findIndex((letter, index) => letter !== near[index]);
  return name.slice(at + 2) === near.slice(at + 2);
}

/** Many words are one letter from another that means something else, as `:items` is from `:item`. */
export function isSlip(name: string, near: string): boolean {
  if (Math.abs(name.length - near.length) > 1 || name[0] !== near[0] || slips(name, near) !== 1) return false;
  if (/\d/.test(name + near)) return false;
  if (letters(name) === letters(near)) return hasNeighboursSwapped(name, near);
  const [words, others] = [name.split(/[-_]/), near.split(/[-_]/)];
  const at = words.findIndex((word, index) => word !== others[index]);
  const [word = '', other = ''] = [words[at], others[at]];
  if (at < 0 || words.length !== others.length) return false;
  const [shorter = '', longer = ''] = [word, other].sort((a, b) => a.length - b.length);
  if (longer.startsWith(shorter) && /([s?!*/.]|e[dr]|y)$/.test(longer)) return false;
  // A letter before or after a word mostly makes another, as in `async` and `state`.
  if (word.slice(0, -1) === other && word.at(-1) !== other.at(-1)) return false;
  if (longer.slice(1) === shorter && longer[0] !== shorter[0]) return false;
  if (longer.endsWith('ers') && shorter === longer.replace(/rs$/, 's')) return false;
  if (word.length === other.length && word.slice(0, -1) === other.slice(0, -1)) return false;
  return Math.max(word.length, other.length) > (word.length === other.length ? 6 : 4);
}

/** The first of the nearest names, if it is near enough to have been meant. */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = name.length < 6 ? 2 : name.length < 12 ? 3 : 4;
  for (const candidate of candidates) {
    const count = slips(name, candidate);
    if (count > 0 && count < least && count < name.length) [best, least] = [candidate, count];
  }
  return best;
}

export const suggestionOr = (name: string | undefined, otherwise: string): string =>
  name ? `did you mean ${name}?` : otherwise;

export const WAS_REMOVED =
  'this write removed it, so change this use (rename_symbol renames a var with its uses)';
