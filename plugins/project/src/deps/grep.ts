import { setImmediate as breathe } from 'node:timers/promises';
import picomatch from 'picomatch';
import { messageOf, type ToolContext, withPattern } from 'replwright/plugin';
import type { Archive, Library } from 'replwright/services';
import { javaSourceOf, linesOf, MAX_ENTRY, openLibrary } from './archive.js';
import { classPath } from './classpath.js';
import { librariesNamed } from './library.js';
import type { GrepArgs } from './schemas.js';

const EXTENSIONS = { clj: /\.(clj[scd]?|bb|edn)$/, java: /\.java$/ };
/** Files are unpacked and searched this many bytes at a time, so that other calls get their turn. */
const BATCH = 2 * 1024 * 1024;
const LINE_WIDTH = 400;

/** A long line is cut on both sides of its match. */
function around(line: string, at: number): string {
  const start = Math.max(0, Math.min(at - LINE_WIDTH / 2, line.length - LINE_WIDTH));
  const end = start + LINE_WIDTH;
  const part = line.slice(start, end).replace(/\p{Surrogate}/gu, '');
  return `${start > 0 ? '…' : ''}${part}${end < line.length ? '…' : ''}`;
}

function chosen(names: string[], { type, glob }: GrepArgs): string[] {
  const typed = names.filter((name) => EXTENSIONS[type].test(name));
  if (!glob) return typed;
  const { source } = picomatch.makeRe(glob.includes('/') ? glob : `**/${glob}`, { dot: true });
  return withPattern(source, (regex) => typed.filter((name) => regex.test(name)));
}

function* batches(names: string[], { sizes }: Archive): Generator<string[]> {
  let batch: string[] = [];
  let size = 0;
  for (const name of names) {
    batch.push(name);
    size += sizes.get(name) ?? 0;
    if (size < BATCH) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  yield batch;
}

interface FileMatches {
  /** As `deps_read` takes it. */
  file: string;
  lines: { number: number; text: string }[];
}

export interface Matches {
  files: FileMatches[];
  searched: number;
  notes: string[];
}

async function search(library: Library, args: GrepArgs, context: ToolContext): Promise<Matches> {
  const archive = openLibrary(library, context);
  const names = chosen([...archive.sizes.keys()], args);
  const files: FileMatches[] = [];
  for (const batch of batches(names, archive)) {
    const texts = archive.read(batch).map(([name, bytes]) => ({ name, lines: linesOf(bytes) }));
    const matching = (regex: RegExp) =>
      texts.map(({ name, lines }) => ({
        file: `${library.path}:${name}`,
        lines: lines.flatMap((line, index) => {
          const at = line.search(regex);
          return at < 0 ? [] : { number: index + 1, text: around(line, at) };
        }),
      }));
    const found = withPattern(args.pattern, matching, args.case_insensitive ? 'i' : '');
    files.push(...found.filter(({ lines }) => lines.length > 0));
    await breathe(undefined, { signal: context.signal });
  }
  const notes = names
    .filter((name) => (archive.sizes.get(name) ?? 0) > MAX_ENTRY)
    .map((name) => `${library.path}:${name} passes the limit of 16 MB and was not searched.`);
  return { files, searched: names.length, notes };
}

function nothingToSearch(library: Library, { type, glob }: GrepArgs): string {
  const { name, version, kind } = library;
  if (type === 'clj' || kind !== 'jar' || javaSourceOf(library))
    return `${name} has no ${type} file${glob ? ` that fits ${glob}` : ''}.`;
  const fetch = ` Fetch it with \`mvn dependency:get -Dartifact=${name.replace('/', ':')}:${version}:jar:sources\`.`;
  return `${name} has no Java source here.${name.includes('/') ? fetch : ''}`;
}

export async function grepLibraries(args: GrepArgs, context: ToolContext): Promise<Matches> {
  withPattern(args.pattern, () => {});
  const known = await classPath(context);
  const libraries = librariesNamed(args.library, known);
  const all: Matches = { files: [], searched: 0, notes: [...known.doubts] };
  const empty = new Set<string>();
  for (const library of libraries) {
    try {
      const { files, searched, notes } = await search(
        (args.type === 'java' && javaSourceOf(library)) || library,
        args,
        context,
      );
      if (searched === 0) empty.add(nothingToSearch(library, args));
      all.files.push(...files);
      all.notes.push(...notes);
      all.searched += searched;
    } catch (error) {
      // One jar that cannot be read need not spoil the search of a group.
      if (libraries.length === 1 || context.signal.aborted) throw error;
      all.notes.push(messageOf(error));
    }
  }
  if (all.searched === 0) throw new Error(['Nothing was searched.', ...empty, ...all.notes].join('\n'));
  if (args.type === 'java') all.notes.push(...empty);
  return all;
}
