import type { Range, Splice, SyntaxNode } from 'replwright/services';
import type { Fragment } from './source.js';

const WIDEST_INDENT = 200;

const isBlank = (char: string | undefined) => char === ' ' || char === '\t';

function blankStart(text: string, offset: number): number {
  let at = offset;
  while (isBlank(text[at - 1])) at--;
  return at;
}

function blankEnd(text: string, offset: number): number {
  let at = offset;
  while (isBlank(text[at])) at++;
  return at;
}

export const startsLine = (text: string, offset: number) =>
  /[\r\n]/.test(text[blankStart(text, offset) - 1] ?? '\n');

const endsLine = (text: string, offset: number) => /[\r\n]/.test(text[blankEnd(text, offset)] ?? '\n');

/** Past the blanks that end a line, so that they stay on it. */
export const pastTrailingBlanks = (text: string, offset: number): number =>
  endsLine(text, offset) ? blankEnd(text, offset) : offset;

/** The whitespace that reaches the column of `offset`; none, far out in a long line. */
export function indentAt(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - WIDEST_INDENT), offset);
  const line = before.split(/[\r\n]/).at(-1) ?? '';
  return line.length < WIDEST_INDENT ? line.replace(/[^\t]/g, ' ') : '';
}

/** A stretch of source, and the node before it among its siblings. */
export interface Slot extends Range {
  previous: SyntaxNode | undefined;
}

export function slotIn(siblings: readonly SyntaxNode[], start: number, end: number): Slot {
  const previous = siblings.findLast((node) => node.start < start);
  return previous && previous.end > start ? slotIn(previous.children, start, end) : { start, end, previous };
}

/** Puts a fragment in a slot, so that it neither fuses with a neighbour nor comments one out. */
export function replacement(
  text: string,
  { start, end, previous }: Slot,
  fresh: Pick<Fragment, 'text' | 'endsWithComment'>,
): Splice {
  if (fresh.text === text.slice(start, end)) return { start, end, text: fresh.text };
  // `~ @x` is not `~@x`.
  const tight = previous?.end === start || (text[start - 1] === '~' && fresh.text.startsWith('@'));
  const before = tight && /^\S/.test(fresh.text) ? ' ' : '';
  const lead = before + fresh.text;
  if (fresh.endsWithComment)
    return { start, end, text: endsLine(text, end) ? lead : `${lead}\n${indentAt(text, start)}` };
  const fuses = /\S$/.test(fresh.text) && /[^\s,;)\]}]/.test(text[end] ?? ' ');
  return { start, end, text: fuses ? `${lead} ` : lead };
}

const NEWLINE = /\r\n?|\n/y;

function afterNewline(text: string, offset: number): number {
  NEWLINE.lastIndex = blankEnd(text, offset);
  return NEWLINE.test(text) ? NEWLINE.lastIndex : offset;
}

function beforeNewline(text: string, offset: number): number {
  const at = blankStart(text, offset);
  const ending = /(\r\n?|\n)$/.exec(text.slice(Math.max(0, at - 2), at))?.[0];
  return ending ? at - ending.length : offset;
}

/** Empties a slot, with the whitespace that only it needed. */
export function removal(text: string, { start, end, previous }: Slot): Splice {
  if (startsLine(text, start) && endsLine(text, end)) {
    const top = blankStart(text, start);
    const bottom = afterNewline(text, end);
    const above = beforeNewline(text, top);
    const blankAbove = top === 0 || startsLine(text, above);
    if (blankEnd(text, bottom) < text.length)
      return { start: top, end: blankAbove ? afterNewline(text, bottom) : bottom, text: '' };
    // The last form takes the blank line above it, and the file keeps its final newline or its lack of one.
    return {
      start: top > 0 && blankAbove ? beforeNewline(text, above) : above,
      end: top === 0 ? bottom : blankEnd(text, end),
      text: '',
    };
  }
  if (endsLine(text, end) || /[)\]}]/.test(text[end] ?? '')) {
    let from = start;
    // A comment needs its line ending.
    const floor = previous?.kind === 'comment' ? start : (previous?.end ?? 0);
    while (from > floor && /\s/.test(text[from - 1] ?? '')) from--;
    return { start: from, end, text: '' };
  }
  const apart = previous?.end !== start;
  return { start, end: apart ? blankEnd(text, end) : end, text: apart || isBlank(text[end]) ? '' : ' ' };
}
