import { spliced } from 'replwright/plugin';
import type { Range, Splice } from 'replwright/services';
import { lineEnd } from '../parse/lexical.js';
import type { Tree } from '../service.js';
import { inOrder } from '../splice.js';

/** How much of a line is shown on each side of where two readings differ. */
const EXCERPT = 60;

const without = (splices: Splice[], others: Splice[]) =>
  splices.filter(
    (one) =>
      !others.some(({ start, end, text }) => start === one.start && end === one.end && text === one.text),
  );

/** Each line in which one repair differs from another, as the first would leave it. */
export function linesWith(splices: Splice[], others: Splice[], { text, position }: Tree): string {
  const byLine = new Map<number, Range>();
  for (const { start, end } of inOrder([...without(splices, others), ...without(others, splices)])) {
    const { line, column } = position(start);
    const from = byLine.get(line)?.start ?? start - Math.min(column - 1, EXCERPT);
    byLine.set(line, { start: from, end: Math.min(lineEnd(text, end), end + EXCERPT) });
  }
  return [...byLine]
    .map(([line, { start, end }]) => {
      const within = splices.filter((splice) => splice.start >= start && splice.end <= end);
      return `line ${line}: ${spliced(text.slice(0, end), within).slice(start).trim()}`;
    })
    .join(' and ');
}

/** The line of a reply that shows other readings, if there are any. */
export function checksOf(splices: Splice[], rivals: Splice[][], tree: Tree): string[] {
  const shown = new Set(rivals.map((rival) => linesWith(rival, splices, tree)).filter(Boolean));
  return shown.size > 0
    ? [`Check: the repair is not certain. It could also be ${[...shown].join(', or ')}`]
    : [];
}
