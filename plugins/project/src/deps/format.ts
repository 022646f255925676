import { fitting } from '../fitting.js';
import type { Matches } from './grep.js';
import type { LibraryList } from './list.js';
import type { LibraryText } from './read.js';
import type { GrepArgs, ReadArgs } from './schemas.js';

export function formatList(
  { source, libraries, total, notes }: LibraryList,
  pattern: string | undefined,
): string {
  const count = pattern
    ? `${libraries.length} of ${total} libraries match ${pattern}`
    : `Libraries: ${total}`;
  return [`${count}, from ${source}.`, ...libraries, ...notes].join('\n');
}

export function formatMatches({ files, searched, notes }: Matches, args: GrepArgs, room: number): string {
  if (files.length === 0) return [`No match for ${args.pattern} in ${searched} files.`, ...notes].join('\n');
  const all = files.flatMap(({ file, lines }) => {
    if (args.output_mode !== 'content')
      return args.output_mode === 'count' ? `${file}:${lines.length}` : file;
    return lines.map(({ number, text }, index) => `${index === 0 ? `${file}\n` : ''}${number}: ${text}`);
  });
  const shown = fitting(all.slice(0, args.head_limit), room);
  const cut = `[Cut: ${shown.length} of ${all.length}. Narrow the search, or raise head_limit.]`;
  return [...shown, ...(shown.length < all.length ? [cut] : []), ...notes].join('\n');
}

export function formatText(
  { file, bytes, lines, notes }: LibraryText,
  { offset, limit }: ReadArgs,
  room: number,
): string {
  if (!lines) return `${file} is a binary file of ${bytes} bytes, and is not shown.`;
  const numbered = lines.slice(offset, offset + limit).map((line, index) => `${offset + index + 1}: ${line}`);
  const shown = fitting(numbered, room - notes.join('\n').length);
  const end = offset + shown.length;
  const cut = end < lines.length ? [`[Cut. For the rest, set offset to ${end}.]`] : [];
  return [`${file}, lines ${offset + 1}-${end} of ${lines.length}:`, ...shown, ...cut, ...notes].join('\n');
}
