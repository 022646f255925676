import type { CheckedFile } from 'replwright/services';

type Counts = ReadonlyMap<string, number>;

function wordsIn(text: string): Counts {
  const counts = new Map<string, number>();
  for (const word of text.split(/[\s,()[\]{}@~^`]+/)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

const textWritten = ({ written = [] }: CheckedFile) => written.map(({ node }) => node.text).join('\n');

/** Whether a write has neither added nor removed a piece of code. */
export const isKept = (code: string, file: CheckedFile): boolean =>
  textWritten(file).split(code).length === file.replaced?.split(code).length;

const counted = new WeakMap<CheckedFile, [Counts, Counts]>();

/** How often a word stood in the forms that a write replaced, and how often it stands in their successors. */
export function timesWritten(word: string, file: CheckedFile): { before: number; after: number } {
  const counts = counted.get(file) ?? [wordsIn(file.replaced ?? ''), wordsIn(textWritten(file))];
  counted.set(file, counts);
  return { before: counts[0].get(word) ?? 0, after: counts[1].get(word) ?? 0 };
}

/** Past these a write is no small change, and to compare it with the old code costs more than it tells. */
const [LONGEST, MOST_LOST] = [200_000, 200];

const TOKEN = /"(?:[^"\\]|\\.)*"|;.*|[()[\]{}]|[^\s,()[\]{}@~^`"';]+/g;

export const tokensIn = (text: string): string[] => text.match(TOKEN) ?? [];

/** The index of each word that one text has more often than the other, and in other company. */
function surplus(tokens: string[], others: string[]): number[] {
  const gains = new Map<string, number>();
  for (const token of tokens) gains.set(token, (gains.get(token) ?? 0) + 1);
  for (const token of others) gains.set(token, (gains.get(token) ?? 0) - 1);
  const isGained = (token: string) => (gains.get(token) ?? 0) > 0 && !/^[()[\]{};]/.test(token);
  const phrase = (all: string[], at: number) => all.slice(Math.max(0, at - 5), at + 6).join(' ');
  const kept = new Set(others.flatMap((token, at) => (isGained(token) ? phrase(others, at) : [])));
  return tokens.flatMap((token, at) => (isGained(token) && !kept.has(phrase(tokens, at)) ? at : []));
}

/** A word that a write has put in the place of an `old` one. */
export interface Exchange {
  word: string;
  old: string;
  start: number;
}

const AROUND = [-2, -1, 1, 2];

function exchanges({ written = [], replaced }: CheckedFile): Exchange[] {
  if (!replaced || replaced.length > LONGEST) return [];
  const [old, fresh] = [tokensIn(replaced), written.flatMap(({ node }) => tokensIn(node.text))];
  // Of what both start and end with, only enough to tell a place by is kept.
  const head = Math.max(0, old.findIndex((token, at) => token !== fresh[at]) - 5);
  const tail = Math.max(0, old.findIndex((_, at) => old.at(-1 - at) !== fresh.at(-1 - at)) - 5);
  const [before = [], after = []] = [old, fresh].map((tokens) =>
    tokens.slice(head, Math.max(head, tokens.length - tail)),
  );
  const lost = surplus(before, after);
  const gained = lost.length > 0 && lost.length <= MOST_LOST ? surplus(after, before) : [];
  // In a small write, the same tokens on one side are enough to tell a place by.
  const isSmall = new Set([...lost.map((at) => before[at]), ...gained.map((at) => after[at])]).size <= 5;
  const sides = isSmall ? [AROUND, [-3, -2, -1], [1, 2, 3]] : [AROUND];
  const placesOf = (tokens: string[], at: number) =>
    sides.map((side) => `${side} ${side.map((by) => tokens[at + by])}`);
  const olds = new Map(
    lost.flatMap((at) => placesOf(before, at).map((place) => [place, before[at]] as const)),
  );
  const found = gained.flatMap((at) => {
    const [other] = placesOf(after, at).flatMap((place) => olds.get(place) ?? []);
    return other ? { other, at } : [];
  });
  const starts = (found.length > 0 ? written : []).flatMap(({ node: { text, start } }) =>
    [...text.matchAll(TOKEN)].map(({ index }) => start + index),
  );
  return found.map(({ other, at }) => ({ old: other, word: after[at] ?? '', start: starts[head + at] ?? 0 }));
}

const exchanged = new WeakMap<CheckedFile, Exchange[]>();

export function exchangesIn(file: CheckedFile): Exchange[] {
  const found = exchanged.get(file) ?? exchanges(file);
  exchanged.set(file, found);
  return found;
}

export const wasExchanged = (offset: number, file: CheckedFile): boolean =>
  exchangesIn(file).some(({ start }) => start === offset);

/** Whether a write has taken a name out of a vector or a map, where it may have been bound or referred. */
export function wasUnbound(name: string, file: CheckedFile): boolean {
  const [before = 0, after = 0] = [file.replaced ?? '', textWritten(file)].map((text) => {
    const open: string[] = [];
    return tokensIn(text).filter((token, at, all) => {
      if ('([{'.includes(token)) open.push(token);
      else if (')]}'.includes(token)) open.pop();
      const isAlias = all[at - 1] === ':as' && all[at - 2]?.includes('.');
      return token === name && open.at(-1) !== '(' && !isAlias;
    }).length;
  });
  return before > 0 && after === 0;
}
