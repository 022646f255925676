import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 10;

/** All pacers share it, so that many short pieces of work in a row pause as a long one does. */
let sliceStart: number | undefined;

function startSlice(): number {
  if (sliceStart === undefined)
    setImmediate(() => {
      sliceStart = undefined;
    });
  sliceStart = performance.now();
  return sliceStart;
}

/** A pause for long work to await often. It lets other messages in only once a slice of time is used up. */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  const pause = async () => {
    await nextTurn();
    signal?.throwIfAborted();
    startSlice();
  };
  if (sliceStart === undefined) startSlice();
  return () => (performance.now() - (sliceStart ?? startSlice()) > SLICE_MS ? pause() : undefined);
}

/** `flatMap` for long work: other messages are let in between two items. */
export async function pacedFlatMap<Item, Result>(
  items: Iterable<Item>,
  signal: AbortSignal | undefined,
  work: (item: Item) => Result | Result[],
): Promise<Result[]> {
  const pause = pacer(signal);
  const results: (Result | Result[])[] = [];
  for (const item of items) {
    results.push(work(item));
    await pause();
  }
  return results.flat() as Result[];
}
