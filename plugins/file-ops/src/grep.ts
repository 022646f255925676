import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { defineTool, type ToolContext, z } from 'replwright/plugin';
import type { Entry } from 'replwright/services';
import { fittingGlob } from './glob.js';
import { filesIn, fitting, leftOut, listing, MARGIN, newestFirst, READS, repositoriesIn } from './listing.js';
import { ripgrep, ripgrepBareCr, withBareCr } from './ripgrep.js';

const CURE = 'Narrow the search, or raise max_results.';

const schema = z.object({
  pattern: z.string().min(1),
  path: z.string().optional(),
  include: z.string().optional().describe('A glob such as *.{clj,cljc}'),
  max_results: z.number().int().min(1).default(1000),
  output_mode: z.enum(['files', 'content', 'count']).optional(),
  context: z.number().int().min(0).optional(),
  case_insensitive: z.boolean().optional(),
});

type Search = z.output<typeof schema>;

/** A line as ripgrep numbers it. The `--` between two groups has no file. */
interface Line {
  file: string | undefined;
  text: string;
}

interface Found {
  searched: number;
  /** The number of matching lines in each file that has any, newest first. */
  counts: { file: string; count: number }[];
  /** If lines are wanted: one more than can be shown, so that the reply can say that it was cut. */
  lines: Line[] | undefined;
  repositories: string[];
}

const patternFlags = ({ pattern, case_insensitive }: Search) => [
  ...(case_insensitive ? ['-i'] : []),
  '--regexp',
  pattern,
];

async function* searchEach(flags: string[], files: string[], bareCr: Set<string>, signal: AbortSignal) {
  yield* ripgrep(
    flags,
    files.filter((file) => !bareCr.has(file)),
    signal,
  );
  for (const file of bareCr) yield* ripgrepBareCr(flags, file, signal);
}

async function matchingLines(
  search: Search,
  files: string[],
  bareCr: Set<string>,
  { use, signal, replyLimit }: ToolContext,
) {
  const { display } = use('workspace');
  const flags = ['-n', '-j1', '--no-heading', '--max-columns=400', '--max-columns-preview'];
  const lines: Line[] = [];
  let size = 0;
  for await (const line of searchEach(
    [...flags, `-C${search.context ?? 0}`, ...patternFlags(search)],
    files,
    bareCr,
    signal,
  )) {
    const [, file, text = line] = /^([^\0]*)\0(.*)/s.exec(line) ?? [];
    size += text.length + (file ? display(file).length : 0);
    if (lines.push({ file, text }) > search.max_results || size > replyLimit) break;
  }
  return lines;
}

async function searchFiles(search: Search, context: ToolContext): Promise<Found> {
  const { path = '.', include } = search;
  const { signal } = context;
  const workspace = context.use('workspace');
  const root = workspace.resolve(path);
  const stats = statSync(root, { throwIfNoEntry: false });
  if (!stats?.isFile() && !stats?.isDirectory())
    throw new Error(`${root} is no file or folder. Check the path.`);
  const single = stats.isFile();
  const entries: Entry[] = single ? [{ path: root, kind: 'file' }] : await workspace.walk(root, { signal });
  const all = filesIn(entries);
  const files = include ? await fittingGlob(all, single ? dirname(root) : root, include) : all;

  // Given folders, ripgrep skips binary files, and the command line is shorter.
  const places = single ? files : [...new Set(files.map(dirname))];
  const found = new Map<string, number>();
  const counting = ['--count', '--max-depth=1', ...patternFlags(search)];
  const tally = async (lines: AsyncIterable<string>) => {
    for await (const line of lines) {
      const [file = '', count] = line.split('\0');
      if (count) found.set(file, Number(count));
    }
  };
  await tally(ripgrep(counting, places, signal));
  const matching = await newestFirst(
    files.filter((file) => found.has(file)),
    signal,
  );
  const mode = search.output_mode ?? (single ? 'content' : 'files');
  const bareCr = await withBareCr(mode === 'files' ? [] : matching, signal);
  await tally(searchEach(counting, [], bareCr, signal));
  return {
    searched: files.length,
    counts: matching.map((file) => ({ file, count: found.get(file) ?? 0 })),
    lines: mode === 'content' ? await matchingLines(search, matching, bareCr, context) : undefined,
    repositories: repositoriesIn(entries),
  };
}

function format(
  { searched, counts, lines, repositories }: Found,
  search: Search,
  context: ToolContext,
): string {
  const { pattern, path, include, output_mode: mode, max_results: count } = search;
  const { replyLimit } = context;
  const workspace = context.use('workspace');
  const { display } = workspace;
  if (counts.length === 0) {
    const unfit = `No file fits the filter ${include}, so nothing was searched.${path ? ` It is relative to ${path}.` : ''}`;
    return (
      (searched === 0 && include ? unfit : `No match for ${pattern}.`) + leftOut(repositories, workspace)
    );
  }
  if (!lines) {
    const lineOf = (row: Found['counts'][number]) =>
      display(row.file) + (mode === 'count' ? `:${row.count}` : '');
    return listing(counts, lineOf, { count, replyLimit }, CURE);
  }
  const rows = lines.map(({ file, text }) => (file ? `${display(file)}:${text}` : text));
  const shown = fitting(rows, count, replyLimit - MARGIN);
  if (shown.length < rows.length) {
    const total = counts.reduce((sum, row) => sum + row.count, 0);
    const where = counts.length > 1 ? ` in ${counts.length} files` : '';
    shown.push(`[Cut after ${shown.length} lines. In all, ${total} match${where}. ${CURE}]`);
  }
  return shown.join('\n');
}

export const grep = defineTool({
  name: 'grep',
  title: 'Search files',
  description:
    "Searches by ripgrep regex. By default lists a folder's matching files, newest first, or a file's lines.",
  schema,
  annotations: READS,
  execute: searchFiles,
  format,
});
