import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 10;

/** A pause for long work to await often. It lets other messages in only once a slice of time is used up. */
export function pacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let sliceStart = performance.now();
  const pause = async () => {
    await nextTurn();
    signal?.throwIfAborted();
    sliceStart = performance.now();
  };
  return () => (performance.now() - sliceStart > SLICE_MS ? pause() : undefined);
}
