/** Puts `text` in the place of the characters from `start` up to `end`. */
interface Replacement {
  start: number;
  end: number;
  text: string;
}

const STRIDE = 4096;

/** A text with some splices made, in any order. Each refers to the text as it is given. */
export function spliced(text: string, splices: readonly Replacement[]): string {
  const parts: string[] = [];
  let from = 0;
  for (const { start, end, text: inserted } of splices.toSorted(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    if (
      !Number.isInteger(start) ||
      !Number.isInteger(end) ||
      start < from ||
      end < start ||
      end > text.length
    )
      throw new Error('Each splice needs a start and an end inside the text, and may not overlap another.');
    parts.push(text.slice(from, start), inserted);
    from = end;
  }
  parts.push(text.slice(from));
  return parts.join('');
}

/** How many characters agree, up to `most`. `same(from, to)` compares that stretch of both texts. */
function sharedLength(most: number, same: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = STRIDE; step >= 1; step >>= 3) {
    while (length + step <= most && same(length, length + step)) length += step;
  }
  return length;
}

/** How many characters two texts share at their start, and how many more at their end. */
export function sharedEnds(before: string, after: string): { head: number; tail: number } {
  const shortest = Math.min(before.length, after.length);
  const head = sharedLength(shortest, (from, to) => before.slice(from, to) === after.slice(from, to));
  const fromEnd = (text: string, from: number, to: number) =>
    text.slice(text.length - to, text.length - from);
  const tail = sharedLength(
    shortest - head,
    (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to),
  );
  return { head, tail };
}
