import type { CheckedFile, CheckedForm } from 'replwright/services';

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

const TOKEN = /"(?:[^"\\]|\\.)*"|;.*|[()[\]{}]|[^\s,()[\]{}@~^`"';]+/g;

export const tokensIn = (text: string): string[] => text.match(TOKEN) ?? [];

/** By the two tokens on either side of it, the index of each token that one text has more often than the other. */
function surplus(tokens: string[], others: string[]): Map<string, number> {
  const gains = new Map<string, number>();
  for (const token of tokens) gains.set(token, (gains.get(token) ?? 0) + 1);
  for (const token of others) gains.set(token, (gains.get(token) ?? 0) - 1);
  const found = new Map<string, number>();
  for (const [at, token] of tokens.entries())
    if ((gains.get(token) ?? 0) > 0) found.set([-2, -1, 1, 2].map((by) => tokens[at + by]).join(' '), at);
  return found;
}

/** A word that a write has put in the place of an `old` one. */
export interface Exchange {
  word: string;
  old: string;
  start: number;
}

function exchanges({ written = [], replaced }: CheckedFile): Exchange[] {
  if (!replaced) return [];
  const placed = written.flatMap(({ node: { text, start } }) =>
    [...text.matchAll(TOKEN)].map(({ 0: word, index }) => ({ word, start: start + index })),
  );
  const [before, after] = [tokensIn(replaced), placed.map(({ word }) => word)];
  const lost = surplus(before, after);
  return [...(lost.size > 0 ? surplus(after, before) : [])].flatMap(([place, at]) => {
    const [old, fresh] = [before[lost.get(place) ?? -1], placed[at]];
    return old && fresh ? { ...fresh, old } : [];
  });
}

const exchanged = new WeakMap<CheckedFile, Exchange[]>();

export function exchangesIn(file: CheckedFile): Exchange[] {
  const found = exchanged.get(file) ?? exchanges(file);
  exchanged.set(file, found);
  return found;
}

export const wasExchanged = (offset: number, file: CheckedFile): boolean =>
  exchangesIn(file).some(({ start }) => start === offset);

/** Whether a write has changed a form that was there, and has not added it. */
export const isEdited = ({ definitions }: CheckedForm, file: CheckedFile): boolean =>
  Boolean(file.replaced) && !definitions.some(({ id }) => file.wasAdded(id));
