import { existsSync, rmSync } from 'node:fs';
import { isInside, listed, messageOf, realPathOf } from 'replwright/plugin';
import { type Journal, type Pending, readJournal, temporaryFile } from './journal.js';
import type { Locks } from './locks.js';
import { force, tidy } from './stage.js';
import { progressOf, reversed } from './swap.js';

/** Leaves all of a write's files old, or all of them new, and says which. What others have changed since stays. */
async function settle(pending: Pending): Promise<string> {
  const { swaps } = pending;
  const progress = swaps.map((swap) => (realPathOf(swap.path) === swap.path ? progressOf(swap) : 'other'));
  // Files land in order. One that has landed and was then worked on cannot go back, so the rest must follow it.
  const lastNew = progress.lastIndexOf('new');
  const finish = lastNew >= 0 && (!progress.includes('old') || progress.slice(0, lastNew).includes('other'));
  for (const [index, swap] of swaps.entries()) {
    if (progress[index] === 'torn' || progress[index] === (finish ? 'old' : 'new'))
      await force(pending, index, finish ? swap : reversed(swap));
  }
  const changed = swaps.filter((_, index) => progress[index] === 'other').map(({ path }) => path);
  const left =
    changed.length > 0 ? ` These have changed since and were left, so check them: ${listed(changed)}.` : '';
  return `It has been ${finish ? 'finished' : 'taken back'}.${left}`;
}

async function recoverOne(file: string, { project, foreign }: Journal, locks: Locks): Promise<string[]> {
  const pending = readJournal(file);
  if (!pending) {
    rmSync(file, { force: true });
    return [];
  }
  const paths = pending.swaps.map(({ path }) => path);
  if (pending.project !== project && !paths.some((path) => isInside(project, path))) {
    foreign.add(file);
    return [];
  }
  return locks.holdAll(paths, undefined, async () => {
    // Its writer was only slow, or another server has seen to it.
    if (!existsSync(file)) return [];
    const outcome = pending.atomic ? undefined : await settle(pending);
    const staged = pending.atomic && existsSync(temporaryFile(pending, 0));
    tidy(pending);
    if (!outcome && !staged) return [];
    return [
      `A write to ${listed(paths)} was cut short when its server ended. ${outcome ?? 'It has been taken back.'}`,
    ];
  });
}

/** Puts right the writes to this project that a kill has cut short, and returns a sentence about each. */
export async function recover(journal: Journal, locks: Locks): Promise<string[]> {
  const notices: string[] = [];
  for (const file of journal.orphans()) {
    const failed = (error: unknown) =>
      existsSync(file)
        ? [
            `A write that was cut short could not be put right: ${messageOf(error)} To give it up, delete ${file}.`,
          ]
        : [];
    notices.push(...(await recoverOne(file, journal, locks).catch(failed)));
  }
  return notices;
}
