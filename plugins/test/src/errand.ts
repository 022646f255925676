import pTimeout from 'p-timeout';
import { type CallOptions, Clip, type ServiceAccess } from 'replwright/plugin';
import type { EvalOptions, EvalResult, ReplConnection } from 'replwright/services';
import { reloadHelper, runnerHelper } from './helpers.js';

const OUTPUT_CHARS = 3000;

/** The REPL did not finish in time, or the connection ended. */
export class Unfinished extends Error {}

/** One call's work in one REPL, under one timeout. */
export class Errand {
  readonly use: ServiceAccess['use'];
  readonly signal: CallOptions['signal'];
  readonly progress: CallOptions['progress'];
  /** What the REPL has printed meanwhile. */
  readonly output = new Clip(OUTPUT_CHARS);
  private readonly startedAt = performance.now();

  constructor(
    readonly connection: ReplConnection,
    readonly projectDir: string,
    /** When this server began to work on the project, by `Date.now`. */
    readonly openedAt: number,
    context: Pick<ServiceAccess, 'use'> & CallOptions,
    private readonly timeoutMs: number,
  ) {
    ({ use: this.use, signal: this.signal, progress: this.progress } = context);
  }

  /** Calls a function of ours, named without `replwright.`. */
  call<Result>(name: string, ...args: unknown[]): Promise<Result> {
    return this.listen((_, text) => this.output.add(text), name, ...args);
  }

  async listen<Result>(onOutput: EvalOptions['onOutput'], name: string, ...args: unknown[]): Promise<Result> {
    const helper = name.startsWith('runner/') ? runnerHelper : reloadHelper;
    const options = { ...this.evalOptions(), onOutput, helper, maxChars: OUTPUT_CHARS };
    const result = await this.connection.tryCall<Result>(`replwright.${name}`, args, options);
    if (result.status === 'done') return result.data;
    throw this.faultOf(result);
  }

  /** The wait for another call's reload or tests counts against the timeout. */
  async waitFor(earlier: Promise<unknown> | undefined): Promise<void> {
    const message = `Timed out after ${this.timeoutMs} ms, waiting for another call that reloads or tests in this REPL. Nothing ran.`;
    if (earlier)
      await pTimeout(earlier, { milliseconds: Math.max(1, this.leftMs()), message, signal: this.signal });
  }

  evalOptions(graceMs = 0): EvalOptions {
    const { signal, progress, startedAt } = this;
    return { signal, progress, startedAt, timeoutMs: this.timeoutMs + graceMs };
  }

  /** For an evaluation that did not end with a value. */
  faultOf({ status, events, notices }: EvalResult): Error {
    this.signal?.throwIfAborted();
    const thrown = events.filter(({ type }) => type === 'exception').map(({ text }) => text);
    return new (status === 'error' ? Error : Unfinished)([...thrown, ...notices].join('\n'));
  }

  expired(): Unfinished | undefined {
    return this.leftMs() > 0 ? undefined : new Unfinished(`Timed out after ${this.timeoutMs} ms.`);
  }

  display(path: string): string {
    return this.use('workspace').display(path);
  }

  private leftMs(): number {
    return this.startedAt + this.timeoutMs - performance.now();
  }
}
