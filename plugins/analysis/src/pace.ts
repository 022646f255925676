import { setTimeout as sleep } from 'node:timers/promises';
import { type CallOptions, pacer } from 'replwright/plugin';

const PROGRESS_MS = 500;
/** How long work in the background runs at a time, and how long it stands back after other work. */
const [BACKGROUND_MS, STANDING_BACK_MS] = [15, 200];

/**
 * Long work that may be paused at each `yield`. A function that it yields does ahead, in slices, what the
 * next step would do at once.
 */
export type Steps<Result = void> = Generator<
  ((signal?: AbortSignal) => Promise<unknown>) | undefined,
  Result
>;

export const isSteps = (value: unknown): value is Steps<unknown> =>
  (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag] === 'Generator';

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** Pauses often enough that the server answers other calls meanwhile. */
export async function inSlices<Result>(steps: Steps<Result>, signal?: AbortSignal): Promise<Result> {
  for (const pause = pacer(signal); ; ) {
    const { done, value } = steps.next();
    if (done) return value;
    if (value) await value(signal);
    const paused = pause();
    if (paused) await paused;
  }
}

/** Works only while the server has nothing else to do, and does not keep its process alive. */
export async function whileIdle(steps: Steps, signal: AbortSignal): Promise<void> {
  // It stands back at first, so that the call which started it is answered.
  for (let wait = STANDING_BACK_MS; ; ) {
    const [loop, cpu] = [performance.eventLoopUtilization(), process.cpuUsage()];
    await sleep(wait, undefined, { signal, ref: false });
    // On a busy machine the loop also counts as active while it waits for a core.
    const { user, system } = process.cpuUsage(cpu);
    const worked = Math.min(performance.eventLoopUtilization(loop).active, (user + system) / 1000);
    const isBusy = worked > Math.max(1, wait / 8);
    // A first sign of other work may be only the garbage collector's.
    wait = isBusy ? Math.min(16 * wait, STANDING_BACK_MS) : 1;
    for (const end = performance.now() + BACKGROUND_MS; !isBusy && performance.now() < end; ) {
      const { done, value } = steps.next();
      if (done) return;
      if (value) await value(signal);
    }
  }
}

/** Gives a test that is true once in so many calls, for steps that are too short to pause after each. */
export function every(calls: number): () => boolean {
  let count = 0;
  return () => ++count % calls === 0;
}

/** Gives a function to call after each of some files. */
export function counter(total: number, { progress }: CallOptions): () => void {
  let [done, reported] = [0, performance.now()];
  return () => {
    done++;
    if (performance.now() - reported < PROGRESS_MS) return;
    reported = performance.now();
    progress?.('Analysing files', done, total);
  };
}

/** Reports progress for as long as some work of unknown length takes. */
export function reporting<Result>(
  message: string,
  { progress }: CallOptions,
  work: Promise<Result>,
): Promise<Result> {
  const timer = setInterval(() => progress?.(message), PROGRESS_MS);
  return work.finally(() => clearInterval(timer));
}

/** Works on each of some files in slices, and reports progress. */
export function paced<Item>(
  items: readonly Item[],
  options: CallOptions,
  work: (item: Item) => Steps,
): Promise<void> {
  const count = counter(items.length, options);
  function* all(): Steps {
    for (const item of items) {
      yield* work(item);
      count();
      yield;
    }
  }
  return inSlices(all(), options.signal);
}
