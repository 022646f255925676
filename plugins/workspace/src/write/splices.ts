import type { LineEnding, Range, Splice } from '../service.js';

/** The ending of most of the text's lines; undefined when it has no line ending. */
export function lineEndingOf(text: string): LineEnding | undefined {
  if (!text.includes('\r\n')) return text.includes('\n') ? '\n' : undefined;
  let balance = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1))
    balance += text[at - 1] === '\r' ? 1 : -1;
  return balance >= 0 ? '\r\n' : '\n';
}

/** Counted from 1, by LF, as in a diff. */
export function diffLineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** Counted as Clojure's reader does, for which a bare CR ends a line too. */
export const lineAt = (text: string, offset: number): number =>
  diffLineAt(text, offset) + (text.slice(0, offset + 1).match(/\r(?=[^\n])/g)?.length ?? 0);

/** Gives a splice the file's line ending, but for the lines at its ends that restate what is there. */
export function inLineEnding(splice: Splice, text: string, eol: LineEnding | undefined): Splice {
  if (!eol) return splice;
  const converted = (part: string) => part.replace(/\r?\n/g, eol);
  const old = text.slice(splice.start, splice.end);
  const fresh = converted(splice.text);
  if (old === converted(old)) return { ...splice, text: fresh };
  const [oldLines, lines] = [old, fresh].map((part) => part.split(/(?<=\n)/)) as [string[], string[]];
  const restates = (line: string | undefined, at: number) =>
    line !== undefined && converted(line) === lines[at];
  const shift = oldLines.length - lines.length;
  let top = 0;
  for (; restates(oldLines[top], top); top++) lines[top] = oldLines[top] as string;
  for (let at = lines.length - 1; at >= top && restates(oldLines[at + shift], at); at--)
    lines[at] = oldLines[at + shift] as string;
  return { ...splice, text: lines.join('') };
}

/** A changed stretch of a text, and how many characters longer it is than what it replaced. */
export interface Stretch extends Range {
  growth: number;
}

const inOrder = (a: Range, b: Range) => a.start - b.start || a.end - b.end;

/** The changed stretches of a text once it has been spliced again. Those that meet become one. */
export function stretchesAfter(earlier: Stretch[], splices: Splice[]): Stretch[] {
  const parts = [
    ...earlier.map((stretch) => ({ ...stretch, added: 0 })),
    ...splices.map(({ start, end, text }) => ({ start, end, growth: 0, added: text.length - (end - start) })),
  ];
  const stretches: Stretch[] = [];
  let reach = -1;
  let shift = 0;
  for (const { start, end, growth, added } of parts.sort(inOrder)) {
    if (start > reach) stretches.push({ start: start + shift, end: 0, growth: 0 });
    const last = stretches.at(-1) as Stretch;
    reach = Math.max(reach, end);
    shift += added;
    last.end = reach + shift;
    last.growth += growth + added;
  }
  return stretches;
}

/** The splices that turn the first text into `text`. */
export function netSplices(text: string, stretches: Stretch[]): Splice[] {
  let shift = 0;
  return stretches.map(({ start, end, growth }) => {
    const from = start - shift;
    shift += growth;
    return { start: from, end: end - shift, text: text.slice(start, end) };
  });
}
