import { once } from 'node:events';
import { statSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { killTree, messageOf, spawnOwned } from 'replwright/plugin';
import { findBash } from './bash-path.js';
import { type Command, type Ending, FROM_INPUT, TRAIL_MS } from './command.js';
import type { Started } from './started.js';

const PROGRESS_MS = 5000;
/** Node's pipes are sockets, which a command cannot open as `/dev/stderr`. So it gets real ones. */
const ARGUMENTS =
  process.platform === 'win32'
    ? ['-c', FROM_INPUT]
    : ['--norc', '-c', 'exec -a bash "$BASH" -c "$1" > >(cat) 2> >(cat >&2)', 'bash', FROM_INPUT];

export async function runLocally(
  { text, directory, timeoutMs, write, signal, progress }: Command,
  started: Started,
): Promise<Ending> {
  const cwd = directory?.absolute;
  if (cwd && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`${cwd} is not a folder. Check working_directory.`);
  const child = await spawnOwned(findBash(), ARGUMENTS, { cwd }).catch((error: unknown) => {
    throw new Error(`bash could not be started (${messageOf(error)}). Install it, and put it on PATH.`);
  });
  started.add(child);
  child.stdin?.on('error', () => {}).end(text);
  const closed = once(child, 'close');
  child.stdout?.setEncoding('utf8').on('data', (part: string) => write('out', part));
  child.stderr?.setEncoding('utf8').on('data', (part: string) => write('err', part));
  let timedOut = false;
  const end = () => killTree(child);
  const expire = () => {
    timedOut = true;
    end();
  };
  const timer = Number.isFinite(timeoutMs) ? setTimeout(expire, timeoutMs) : undefined;
  const ticker = setInterval(progress, PROGRESS_MS, 'The command is still running');
  signal.addEventListener('abort', end);
  if (signal.aborted) end();
  const [status, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  clearTimeout(timer);
  clearInterval(ticker);
  signal.removeEventListener('abort', end);
  await Promise.race([closed, sleep(TRAIL_MS)]);
  signal.throwIfAborted();
  return timedOut ? 'timeout' : (status ?? 128 + constants.signals[killedBy]);
}
