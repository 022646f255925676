import { on } from 'node:events';
import type { FilterBatch } from './word-worker.js';

/** Makes the word filters of some files on another core. The build puts the worker, which package.json names, beside this module. */
export async function* filtersOf(paths: readonly string[], signal: AbortSignal): AsyncGenerator<FilterBatch> {
  const { Worker } = await import('node:worker_threads');
  const worker = new Worker(new URL('word-worker.js', import.meta.url), {
    workerData: paths.join('\0'),
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 4 },
  });
  try {
    let left = paths.length;
    for await (const [batch] of on(worker, 'message', { signal }) as AsyncIterable<[FilterBatch]>) {
      yield batch;
      left -= batch.stamps.length;
      if (left === 0) return;
    }
  } finally {
    await worker.terminate();
  }
}
