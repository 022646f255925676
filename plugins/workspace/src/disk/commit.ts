import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { codeOf, messageOf, pacer } from 'replwright/plugin';
import { onceFree } from './busy.js';
import { type Claim, takeClaim } from './claim.js';
import { type Journal, landingClaim, type Pending, temporaryFile, workFiles } from './journal.js';
import { flushDrives, force, stage, tidy } from './stage.js';
import { contentOf, progressOf, reversed, type Swap, sameContent } from './swap.js';

/** A file system commits the flushes that wait at one time together. */
const FLUSHED_TOGETHER = 16;

const CURES: Record<string, string> = {
  ENOSPC: 'The disk is full: free some space',
  EDQUOT: 'The disk quota is used up: free some space',
  EFBIG: 'It would pass the largest file size allowed here: raise that limit',
  EACCES: 'It or its folder is read-only: change the permissions',
  EPERM: 'It is locked or read-only: close it elsewhere, or change the permissions',
  EBUSY: 'Another program has it open: close it elsewhere',
  EROFS: 'Its file system is read-only',
};

function explained(error: unknown, what: string): string {
  const cure = CURES[codeOf(error) ?? ''];
  return cure ? `${what} cannot be written. ${cure}.` : messageOf(error);
}

function topMissingFolder(path: string): string | undefined {
  const folder = dirname(path);
  return existsSync(folder) || folder === path ? undefined : (topMissingFolder(folder) ?? folder);
}

function checkUnchanged(swap: Swap): void {
  if (!sameContent(contentOf(swap), swap.from)) {
    throw new Error(
      `File has been modified since last read: ${swap.path}\nIt changed on disk during this write. Read it again.`,
    );
  }
}

/** Takes back the first `count` swaps. If one is stuck the journal stays, for recovery. */
async function putBack(pending: Pending, count: number): Promise<string> {
  const stuck: string[] = [];
  for (const [index, swap] of [...pending.swaps.slice(0, count).entries()].reverse()) {
    await onceFree(async () => {
      if (['new', 'torn'].includes(progressOf(swap))) await force(pending, index, reversed(swap));
    }).catch(() => stuck.push(swap.path));
  }
  if (stuck.length > 0)
    return `These could not be put back: ${stuck.join(', ')}. Their old text is kept, and the next start says how to go on.`;
  tidy(pending);
  return 'Nothing was written.';
}

/** Stages every file, then swaps them in. `checkHeld` may still throw. If a swap fails, the others go back. */
export async function commit(
  swaps: Swap[],
  journal: Journal,
  signal: AbortSignal | undefined,
  checkHeld: () => void,
): Promise<void> {
  const lastCall = () => {
    signal?.throwIfAborted();
    checkHeld();
  };
  for (const swap of swaps) if (!swap.from) swap.folder = topMissingFolder(swap.path);
  const pending = await journal.begin(swaps).catch((error: unknown) => {
    throw new Error(`${explained(error, "This write's journal")} Nothing was written.`);
  });
  const pause = pacer();
  const flush = process.platform === 'darwin' && swaps.length > 1 ? 'later' : 'now';
  const claims: Claim[] = [];
  let [path, begun] = ['', 0];
  try {
    const steps = [];
    for (let from = 0; from < swaps.length; from += FLUSHED_TOGETHER) {
      lastCall();
      const some = swaps.slice(from, from + FLUSHED_TOGETHER);
      // All must have ended before a failure takes their files away.
      const staged = await Promise.allSettled(
        some.map((swap, index) => stage(swap, temporaryFile(pending, from + index), flush)),
      );
      for (const [index, outcome] of staged.entries()) {
        const swap = some[index] as Swap;
        path = swap.path;
        if (outcome.status === 'rejected') throw outcome.reason;
        steps.push({ swap, land: outcome.value });
      }
    }
    if (flush === 'later') await flushDrives(workFiles(pending));
    // Servers of two users, or in two sandboxes, share no lock folder. They meet here, so that neither
    // comes between the other's check and its swap. All take the folders in one order, so none waits for ever.
    const byFolder = new Map(swaps.map((swap) => [dirname(swap.path), swap.path]));
    for (const folder of [...byFolder.keys()].sort()) {
      path = byFolder.get(folder) ?? folder;
      claims.push(await takeClaim(landingClaim(pending, folder), signal));
      await pause();
    }
    for (const swap of swaps.slice(1)) {
      path = swap.path;
      await onceFree(() => checkUnchanged(swap));
      await pause();
    }
    // A cancellation that came while this thread was busy has yet to be read.
    await nextTurn();
    lastCall();
    for (const [index, { swap, land }] of steps.entries()) {
      path = swap.path;
      // The program that held the file may have saved it.
      await onceFree(() => {
        begun = index;
        checkUnchanged(swap);
        begun++;
        return land();
      });
      await pause();
    }
  } catch (error) {
    throw new Error(`${explained(error, path)} ${await putBack(pending, begun)}`);
  } finally {
    for (const { release } of claims) release();
  }
  tidy(pending);
}
