import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { didYouMean, realPathOf, type ToolContext } from 'replwright/plugin';
import type { Library } from 'replwright/services';
import { javaSourceOf, linesOf, MAX_ENTRY, openLibrary } from './archive.js';
import { classPath, type KnownLibraries } from './classpath.js';
import { librariesNamed } from './library.js';
import type { ReadArgs } from './schemas.js';

export interface LibraryText {
  file: string;
  bytes: number;
  /** Undefined for a binary file. */
  lines: string[] | undefined;
  notes: string[];
}

/** `JAR:ENTRY`, or the `jar:file:JAR!/ENTRY` that the JVM prints. A drive letter's colon does not count. */
function split(given: string): [jar: string, entry: string] {
  const [, url, inner] = /^jar:(file:.+?)!\/(.+)$/.exec(given) ?? [];
  if (url && inner) return [fileURLToPath(url), decodeURIComponent(inner)];
  const [, jar, entry] = /^(.+?\.jar)[:!]\/?(.+)$/i.exec(given) ?? /^(.{2,}):([^:]+)$/.exec(given) ?? [];
  if (jar && entry) return [jar, entry];
  throw new Error(
    `${given} is not JAR:ENTRY. Give a path from deps_grep, or one like org.clojure/clojure:clojure/set.clj.`,
  );
}

/** The jars that `jar` may mean: the class path's one at that path, or those of the library of that name. */
function candidates(jar: string, known: KnownLibraries): Library[] {
  const withSource = (library: Library) => [library, javaSourceOf(library) ?? []].flat();
  const at = known.libraries.flatMap(withSource).find(({ path }) => realPathOf(path) === realPathOf(jar));
  if (at) return [at];
  if (/\.jar$/i.test(jar))
    throw new Error(
      [`${jar} is not on the class path. Take a path from deps_grep.`, ...known.notes].join('\n'),
    );
  return librariesNamed(jar, known).flatMap(withSource);
}

function textOf(file: string, bytes: Uint8Array, offset: number): Omit<LibraryText, 'notes'> {
  const lines = bytes.subarray(0, 8000).includes(0) ? undefined : linesOf(bytes);
  if (lines && offset >= lines.length)
    throw new Error(`${file} has only ${lines.length} lines. Give a smaller offset.`);
  return { file, bytes: bytes.length, lines };
}

export async function readEntry(args: ReadArgs, context: ToolContext): Promise<LibraryText> {
  const [jar, entry] = split(args.file_path);
  let near: string[] = [];
  const known = await classPath(context);
  for (const library of candidates(jar, known)) {
    const { sizes, read } = openLibrary(library, context);
    const name = [entry, entry.replaceAll('-', '_')].find((guess) => sizes.has(guess));
    const file = `${library.path}:${name}`;
    if (name && (sizes.get(name) ?? 0) > MAX_ENTRY) throw new Error(`${file} passes the limit of 16 MB.`);
    const [found] = name ? read([name]) : [];
    if (found) return { ...textOf(file, found[1], args.offset), notes: known.doubts };
    const { dir, name: stem } = posix.parse(entry);
    const close = (other: string) =>
      posix.dirname(other) === (dir || '.') || posix.parse(other).name === stem;
    near = near.concat([...sizes.keys()].filter((other) => !other.endsWith('.class') && close(other)));
  }
  const missing = `${jar} has no entry ${entry}.${didYouMean(entry, near)} Find it with deps_grep.`;
  throw new Error([missing, ...known.doubts].join('\n'));
}
