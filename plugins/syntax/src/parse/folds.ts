import { sharedEnds } from 'replwright/plugin';

/** Where the collection that opens at an offset and a depth is known to end soundly. */
export type KnownEnd = (start: number, depth: number) => number | undefined;

/**
 * The small, sound collections inside a huge form, such as the records of a data file. A tree keeps
 * only their ends, and parses their insides when asked.
 */
export class Folds {
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly depths: number[] = [];

  constructor(private readonly text: string) {}

  get count(): number {
    return this.starts.length;
  }

  /** Takes the place of those inside it. */
  add(start: number, end: number, depth: number): void {
    const { starts, ends, depths } = this;
    while ((starts.at(-1) ?? -1) >= start) for (const list of [starts, ends, depths]) list.pop();
    starts.push(start);
    ends.push(end);
    depths.push(depth);
  }

  /** What still holds in a text that is much like this one. */
  within(text: string): KnownEnd {
    const { starts, ends, depths } = this;
    const { head, tail } = sharedEnds(this.text, text);
    let index = 0;
    return (start, depth) => {
      const inTail = start >= text.length - tail;
      if (!inTail && start >= head) return undefined;
      const shift = inTail ? text.length - this.text.length : 0;
      // A form that proves unbalanced is parsed a second time.
      if ((starts[index - 1] ?? -1) >= start - shift) index = 0;
      while ((starts[index] ?? Infinity) < start - shift) index++;
      const end = ends[index] ?? 0;
      const holds = starts[index] === start - shift && depths[index] === depth && (inTail || end <= head);
      return holds ? end + shift : undefined;
    };
  }
}
