import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { killTree, spawnOwned } from 'replwright/plugin';

/** Which files are the project's is decided elsewhere, so ripgrep's own rules are off. */
const COMMON = ['--no-config', '--no-ignore', '--no-messages', '--hidden', '--crlf', '--null', '-H'];

/** How many characters of paths a command line can take. */
const ROOM = process.platform === 'win32' ? 24_000 : 100_000;

async function* run(args: string[], signal: AbortSignal, input?: string): AsyncGenerator<string> {
  const { rgPath } = await import('@vscode/ripgrep');
  const child = await spawnOwned(rgPath, [...COMMON, ...args], {
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    signal,
  });
  child.stdin?.on('error', () => {}).end(input);
  const closed = once(child, 'close').catch(() => {});
  const complaint = text(child.stderr as Readable);
  try {
    yield* createInterface({ input: child.stdout as Readable, crlfDelay: Infinity });
    await closed;
    signal.throwIfAborted();
    const cause = (await complaint).trim();
    if (child.exitCode === 2 && cause) {
      throw new Error(
        `${cause}\nThe pattern is a Rust regular expression: put a backslash before a literal ( [ { * + ?.`,
      );
    }
  } finally {
    if (child.exitCode === null) killTree(child);
  }
}

/** Searches the paths and gives ripgrep's lines as they come. Leaving the loop early ends it. */
export async function* ripgrep(
  flags: string[],
  paths: string[],
  signal: AbortSignal,
): AsyncGenerator<string> {
  for (let from = 0, to = 0; from < paths.length; from = to) {
    for (let size = 0; size < ROOM && to < paths.length; to++) size += (paths[to]?.length ?? 0) + 3;
    yield* run([...flags, '--', ...paths.slice(from, to)], signal);
  }
}

/** The files in which a bare CR ends a line. Clojure's reader counts such a line, and ripgrep does not. */
export async function withBareCr(files: string[], signal: AbortSignal): Promise<Set<string>> {
  const found = new Set<string>();
  for await (const line of ripgrep(['--no-crlf', '--count', '-m1', '--regexp', '\\r.'], files, signal))
    found.add(line.slice(0, line.indexOf('\0')));
  return found;
}

/** As `ripgrep`, for one file of those. */
export async function* ripgrepBareCr(
  flags: string[],
  file: string,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const text = (await readFile(file, 'utf8')).replace(/\r(?!\n)/g, '\n');
  for await (const line of run([...flags, '-'], signal, text)) yield line.replace(/^<stdin>/, () => file);
}
