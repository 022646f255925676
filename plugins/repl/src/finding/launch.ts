import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commandLine, killTree, messageOf, spawnOwned } from 'replwright/plugin';
import type { ReplProcessStatus } from '../service.js';
import { portFiles } from './port-files.js';

const START_MS = 180_000;
const POLL_MS = 20;
const STOP_MS = 1000;
/** nREPL's own banner, which Leiningen, shadow-cljs and nbb print too, and Babashka's. */
const BANNER = /nREPL server started on port (\d+)\D|Started nREPL server at \S+:(\d+)\D/;

interface Launched {
  readonly port: number;
  readonly running: boolean;
  stop(first?: NodeJS.Signals): Promise<void>;
}

export type Role = 'started' | 'fallback';

/** Starts a REPL that we own, and waits for its banner or for a port file that it writes. */
async function launch(
  command: string[],
  cwd: string,
  signal: AbortSignal,
  printed: (latest: string) => void,
): Promise<Launched> {
  const [program = '', ...args] = command;
  const stale = portFiles(cwd);
  // Its input stays open: a REPL with a prompt exits at the end of input.
  const child = await spawnOwned(program, args, { cwd }).catch((error: unknown) => {
    throw new Error(
      `${program} could not be started (${messageOf(error)}). Install it, or give its full path.`,
    );
  });
  let output = '';
  let announced: number | undefined;
  let running = true;
  let fault: string | undefined;
  // On Windows, a missing program is an error event that comes after the start.
  const closed = once(child, 'close')
    .catch((error: unknown) => {
      fault = `could not be started (${messageOf(error)})`;
    })
    .then(() => {
      running = false;
    });
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      const banner = announced ? null : BANNER.exec(output + text);
      if (banner) announced = Number(banner[1] ?? banner[2]);
      output = (output + text).slice(-2000);
      printed(output);
    });
  }
  const stop = async (first: NodeJS.Signals = 'SIGTERM') => {
    // Asked first, a JVM removes its port file.
    killTree(child, first);
    await Promise.race([closed, sleep(STOP_MS, undefined, { ref: false })]);
    killTree(child);
  };
  const written = () =>
    portFiles(cwd).find(
      (file) => !stale.some((old) => old.name === file.name && old.modified === file.modified),
    )?.port;

  for (
    const deadline = Date.now() + START_MS;
    running && Date.now() < deadline && !signal.aborted;
    await sleep(POLL_MS)
  ) {
    const port = announced ?? written();
    if (port)
      return {
        // A port file may be that of a REPL which started meanwhile.
        get port() {
          return announced ?? port;
        },
        stop,
        get running() {
          return running;
        },
      };
  }
  const cause = signal.aborted
    ? 'was stopped while it started'
    : running
      ? `named no nREPL port in ${START_MS / 1000} s`
      : (fault ?? `ended with status ${child.exitCode ?? child.signalCode}`);
  await stop();
  throw new Error(
    `${commandLine(command)} ${cause}. Try it in a terminal. Its last output:\n${output.trim()}`,
  );
}

/** A configured command, run once for all clients, and again if its process ends. */
export class Launcher {
  private current: Promise<Launched> | undefined;
  private latest: Launched | undefined;
  private starting = false;
  private output = '';
  private readonly closing = new AbortController();

  constructor(
    private readonly role: Role,
    readonly command: string[],
    readonly cwd: string,
  ) {}

  /** A caller that is cancelled stops waiting, and the start goes on for the next. */
  async port(signal?: AbortSignal, progress?: (message: string) => void): Promise<number> {
    const restart = async () => {
      this.starting = true;
      const printed = (latest: string) => {
        this.output = latest;
      };
      this.latest = await launch(this.command, this.cwd, this.closing.signal, printed).finally(() => {
        this.starting = false;
      });
      return this.latest;
    };
    const starting = this.current ?? restart();
    this.current = starting;
    const settled = Promise.allSettled([starting]).then(() => true);
    for (let seconds = 0; !(await Promise.race([settled, sleep(1000, false)])); seconds++) {
      signal?.throwIfAborted();
      progress?.(`Waiting ${seconds + 1} s for ${this.command[0]} to start its REPL`);
    }
    const launched = await starting.catch(() => undefined);
    if (launched?.running) return launched.port;
    if (this.current === starting) this.current = undefined;
    return launched ? this.port(signal, progress) : (await starting).port;
  }

  status(): ReplProcessStatus {
    const running = this.latest?.running ? this.latest : undefined;
    const state = this.starting ? 'starting' : running ? 'running' : 'ended';
    return { state, command: this.command, folder: this.cwd, port: running?.port, output: this.output };
  }

  /** A start that is under way needs one more poll to learn of its own port file. */
  async opened(port: number): Promise<boolean> {
    await Promise.race([this.current?.catch(() => {}), sleep(2 * POLL_MS)]);
    return Boolean(this.latest?.running && this.latest.port === port);
  }

  removePortFiles(): void {
    for (const { name, port } of portFiles(this.cwd))
      if (port === this.latest?.port) rmSync(join(this.cwd, name), { force: true });
  }

  async stop(): Promise<void> {
    this.closing.abort();
    const launched = await this.current?.catch(() => undefined);
    // A JVM that is asked to end deletes .nrepl-port, which by now may be that of the project's REPL.
    await launched?.stop(this.role === 'fallback' ? 'SIGKILL' : 'SIGTERM');
    this.removePortFiles();
  }
}
