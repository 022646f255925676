import { createReadStream } from 'node:fs';
import { pacer, withPattern } from 'replwright/plugin';
import { fitting } from '../listing.js';
import type { Matches, Page, Request } from './view.js';

const CONTEXT = 3;
const MATCH_WIDTH = 500;

/** As for Clojure's reader, a bare CR ends a line too. */
const LINE_END = /\r\n?|\n/;
/** How many characters are split, and how many lines searched, between two pauses. */
const PART = { characters: 256 * 1024, lines: 20_000 };

export async function linesOf(text: string): Promise<string[]> {
  const lines: string[] = [];
  const pause = pacer();
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = text.indexOf('\n', from + PART.characters) + 1 || text.length;
    for (const line of text.slice(from, to).split(LINE_END)) lines.push(line);
    if (lines.at(-1) === '') lines.pop();
    await pause();
  }
  return lines;
}

/** `lines` start at the request's offset. `total` is unknown for a file that was not read to its end. */
export function page(lines: string[], total: number | undefined, request: Request): Page {
  const { name, offset, limit, numbered, room } = request;
  if (total !== 0 && lines.length === 0)
    throw new Error(`${name} has only ${total} lines. Give a smaller line_offset.`);
  const all = numbered ? lines.map((line, index) => `${offset + index + 1}: ${line}`) : lines;
  const whole = fitting(all, limit, room);
  const clipped = whole.length === 0 && all.length > 0;
  return { kind: 'page', rows: clipped ? [all[0]?.slice(0, room) ?? ''] : whole, offset, total, clipped };
}

/** A page of a file too large to hold. Only the wanted lines are kept, each up to what a reply can show. */
export async function streamedPage(path: string, request: Request, signal: AbortSignal): Promise<Page> {
  const { offset, limit, room } = request;
  const kept: string[] = [];
  let count = 0;
  let size = 0;
  let open = '';
  for await (const chunk of createReadStream(path, { encoding: 'utf8', signal })) {
    // A CR at the end of a chunk may be the start of a CRLF.
    const lines = (open + chunk).split(/\r?\n|\r(?!$)/);
    open = (lines.pop() ?? '').slice(0, room + 1);
    for (const line of lines) {
      if (count++ < offset) continue;
      size += line.length;
      if (kept.push(line) > limit || size > room) return page(kept, undefined, request);
    }
  }
  if (open && count++ >= offset) kept.push(open.replace(/\r$/, ''));
  return page(kept, count, request);
}

/** A long line is cut to the part around its match. */
function around(line: string, at: number): string {
  if (line.length <= MATCH_WIDTH) return line;
  const from = at < MATCH_WIDTH / 2 ? 0 : at - MATCH_WIDTH / 5;
  const part = line.slice(from, from + MATCH_WIDTH).replace(/\p{Surrogate}/gu, '');
  return `${from > 0 ? '…' : ''}${part}${from + MATCH_WIDTH < line.length ? '…' : ''}`;
}

/** The lines that match either pattern, with their numbers and some context. */
export async function matches(lines: string[], request: Request): Promise<Matches> {
  const { offset, limit, room } = request;
  const patterns = [request.namePattern, request.contentPattern].filter((pattern) => pattern !== undefined);
  const columns = new Map<number, number>();
  const pause = pacer();
  for (const source of patterns)
    for (let from = 0; from <= lines.length; from += PART.lines) {
      withPattern(source, (pattern) => {
        for (const [index, line] of lines.slice(from, from + PART.lines).entries()) {
          const at = line.search(pattern);
          if (at >= 0) columns.set(from + index, at);
        }
      });
      await pause();
    }
  const wanted: number[] = [];
  for (let index = offset; index < lines.length && wanted.length <= limit; index++) {
    let near = index - CONTEXT;
    while (near <= index + CONTEXT && !columns.has(near)) near++;
    if (near <= index + CONTEXT) wanted.push(index);
  }
  const all = wanted.map(
    (index) =>
      `${index + 1}${columns.has(index) ? ':' : '-'} ${around(lines[index] ?? '', columns.get(index) ?? 0)}`,
  );
  const rows = fitting(all, limit, room);
  return {
    kind: 'matches',
    rows,
    patterns,
    hits: columns.size,
    total: lines.length,
    next: wanted[rows.length],
  };
}
