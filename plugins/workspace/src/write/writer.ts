import { statSync } from 'node:fs';
import { pacer } from 'replwright/plugin';
import { onceFree } from '../disk/busy.js';
import { commit } from '../disk/commit.js';
import type { Journal } from '../disk/journal.js';
import type { Locks } from '../disk/locks.js';
import { isHeldByPartner, type Swap, sameContent } from '../disk/swap.js';
import type { Unseen, WriteGuard } from '../guard.js';
import type { Paths } from '../paths.js';
import type { Change, Workspace, WriteResult, WrittenFile } from '../service.js';
import { decode, load, type Stored, versionOf } from '../stored.js';
import { type Finished, finishDraft, type Job } from './draft.js';
import { changedSince, type History } from './history.js';
import { checkVacant, jobsOf, swapsOf } from './jobs.js';
import { differs, diffOf, prepareDiffs, report } from './report.js';
import type { Steps } from './steps.js';

export interface WriterParts {
  steps: Steps;
  locks: Locks;
  journal: Journal;
  paths: Paths;
  history: History;
  guard: WriteGuard;
  /** Puts right what a killed server has left half written, and gives what has yet to be told of that. */
  recovered(): Promise<string[]>;
}

/** The two ends of a move become one file again. */
function asWritten(swaps: Swap[]): WrittenFile[] {
  const gone = new Map(swaps.filter(({ to }) => !to).map((swap) => [swap.path, swap]));
  const textOf = (bytes: Buffer | undefined) => bytes && decode(bytes).text;
  const files = swaps.flatMap(({ path, from, to, partner = '' }): WrittenFile[] => {
    if (!to) return [];
    const source = from ? undefined : gone.get(partner);
    if (source) gone.delete(partner);
    return [
      {
        path,
        before: textOf(from ?? source?.from),
        after: decode(to).text,
        ...(source && { movedFrom: partner }),
      },
    ];
  });
  const removed = [...gone.values()].filter(({ from }) => from);
  return [
    ...files,
    ...removed.map(({ path, from }) => ({ path, before: textOf(from), after: '', removed: true })),
  ];
}

/** One conversation's writes. Its caller keeps them in order. */
export class Writer {
  /** Each has the net changes so far. A file that someone else changed between two writes has one for each. */
  private readonly trackers: Swap[][] = [];

  constructor(private readonly parts: WriterParts) {}

  async write(
    changes: Change[],
    { dryRun = false, signal }: { dryRun?: boolean; signal?: AbortSignal } = {},
  ): Promise<WriteResult> {
    const { paths, steps, history, guard } = this.parts;
    const jobs = jobsOf(changes, paths);
    const resultOf = (finished: Finished[], more: string[]) => {
      const named = ({ file, notes }: Finished) =>
        notes.map((note) => (jobs.length > 1 ? `${paths.display(file.path)}: ${note}` : note));
      return this.prepared(
        finished.map(({ file }) => file),
        [...finished.flatMap(({ summary }) => summary), ...finished.flatMap(named), ...more],
        dryRun,
      );
    };
    const commentsOn = (finished: Finished[]) =>
      steps.commenting(finished.map(({ file }) => file).filter(differs), signal, dryRun);
    if (dryRun) {
      const drafts = await this.finish(jobs, undefined, signal);
      return resultOf(drafts, await commentsOn(drafts)());
    }

    const locked = jobs.flatMap(({ path, destination }) => [path, destination ?? path]);
    const [[finished, comments], notices] = await this.holding(locked, signal, async (land) => {
      const drafts = await this.finish(jobs, guard, signal);
      const changed = drafts.filter(({ file }) => differs(file));
      const outcome = [drafts, commentsOn(drafts)] as const;
      if (changed.length === 0) return outcome;
      const swaps = changed.flatMap((draft) => swapsOf(draft, paths));
      await land(swaps, new Map(changed.map(({ file, stored }) => [file.path, stored])));
      history.add(swaps);
      return outcome;
    });
    return resultOf(finished, [...(await comments()), ...notices]);
  }

  async undo(count: number, signal?: AbortSignal): Promise<WriteResult> {
    const { history, paths, steps } = this.parts;
    const { swaps, forget } = history.rewind(count);
    const pause = pacer(signal);
    const [, notices] = await this.holding(
      swaps.map(({ path }) => path),
      signal,
      async (land) => {
        const found = new Map<string, Stored | undefined>();
        for (const swap of swaps) {
          const { path, from } = swap;
          if (!from && isHeldByPartner(swap)) continue;
          if (paths.resolve(path) !== path) throw changedSince(path);
          found.set(path, await onceFree(() => load(path)));
          if (!sameContent(found.get(path)?.bytes, from)) throw changedSince(path);
          await pause();
        }
        await land(swaps, found);
        forget();
      },
    );
    const files = asWritten(swaps.toReversed());
    return this.prepared(
      files,
      [...(await steps.commenting(files.filter(differs), signal)()), ...notices],
      false,
    );
  }

  track(): ReturnType<Workspace['track']> {
    const tracker: Swap[] = [];
    this.trackers.push(tracker);
    return ({ brief = false } = {}) => {
      const result = this.result(asWritten(tracker), [], false);
      return brief ? report(result, (path) => this.parts.paths.display(path)) : result.diff;
    };
  }

  private async prepared(files: WrittenFile[], notes: string[], dryRun: boolean): Promise<WriteResult> {
    const result = this.result(files, notes, dryRun);
    await prepareDiffs(result, (path) => this.parts.paths.display(path));
    return result;
  }

  private result(files: WrittenFile[], notes: string[], dryRun: boolean): WriteResult {
    const { paths } = this.parts;
    let diff: string | undefined;
    return {
      files,
      notes,
      dryRun,
      // Made on demand, since the reply to a large change does without it.
      get diff() {
        diff ??= files.map((file) => diffOf(file, (path) => paths.display(path))).join('');
        return diff;
      },
      set diff(text) {
        diff = text;
      },
    };
  }

  private async finish(
    jobs: Job[],
    guard: WriteGuard | undefined,
    signal?: AbortSignal,
  ): Promise<Finished[]> {
    const unseen: Unseen[] = [];
    const tools = { guard, unseen, steps: this.parts.steps, signal, pause: pacer(signal) };
    const finished: Finished[] = [];
    for (const job of jobs) {
      checkVacant(job);
      finished.push(await finishDraft(job, tools));
      signal?.throwIfAborted();
    }
    if (guard && unseen.length > 0) throw guard.showing(unseen, (path) => this.parts.paths.display(path));
    return finished;
  }

  /** Runs `work` with the files locked. It is handed the one way to change them, given what it found in each. */
  private async holding<Result>(
    paths: string[],
    signal: AbortSignal | undefined,
    work: (land: (swaps: Swap[], found: Map<string, Stored | undefined>) => Promise<void>) => Promise<Result>,
  ): Promise<[Result, notices: string[]]> {
    const { locks, journal, recovered } = this.parts;
    const notices = await recovered();
    const result = await locks.holdAll(paths, signal, (checkHeld) =>
      work(async (swaps, found) => {
        await commit(swaps, journal, signal, checkHeld).catch((error: unknown) => {
          throw signal?.aborted ? signal.reason : error;
        });
        for (const swap of swaps) this.noteLanded(swap, found.get(swap.path));
      }),
    );
    return [result, notices.splice(0)];
  }

  private noteLanded(swap: Swap, found: Stored | undefined): void {
    const { path, to } = swap;
    const modified = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (to) this.parts.guard.markWritten(found, { path, version: versionOf(to, modified) });
    for (const tracker of this.trackers) {
      const last = tracker.findLast((one) => one.path === path);
      if (last && sameContent(last.to, swap.from)) last.to = to;
      else tracker.push({ ...swap });
    }
  }
}
