import { setImmediate as nextTurn } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import { type Logger, messageOf } from 'replwright/plugin';
import type { Draft, Edit, Formatter, WriteStep, WrittenFile } from '../service.js';

const STEP_SECONDS = 10;
/** The check of a very long file pauses for other calls, and must not be taken for a step that hangs. */
const SECONDS_PER_MB = 5;
const FORMATTER_SECONDS = 5;

const secondsFor = (length: number) => STEP_SECONDS + SECONDS_PER_MB * Math.floor(length / 2 ** 20);

/** A plugin that has added to the pipeline. It is `off` if its set-up has failed since. */
export interface Contributor {
  readonly id: string;
  readonly off?: boolean;
}

interface Added {
  step: WriteStep;
  plugin: Contributor;
}

class Overdue extends Error {}

function within<Result>(seconds: number, work: Result | Promise<Result>, fault: (late: string) => string) {
  if (!(work instanceof Promise)) return work;
  const fallback = () => Promise.reject(new Overdue(fault(`did not answer within ${seconds} s`)));
  return pTimeout(work, { milliseconds: seconds * 1000, fallback });
}

const MISTAKES = [TypeError, ReferenceError, RangeError, SyntaxError];

const isEdit = ({ splices }: Edit) =>
  Array.isArray(splices) && splices.every((splice) => typeof splice?.text === 'string');

const stageOf = ({ raw, repairs, final }: WriteStep) =>
  repairs ? 'repair' : raw ? 'raw' : final ? 'final' : 'plain';

/** What plugins have added to the write path. */
export class Steps {
  private readonly added: Added[] = [];
  private slot: { formatter: Formatter; plugin: Contributor } | undefined;

  constructor(private readonly log: Logger) {}

  add(step: WriteStep, plugin: Contributor): void {
    this.added.push({ step, plugin });
  }

  setFormatter(formatter: Formatter, plugin: Contributor): void {
    const holder = this.slot?.plugin;
    if (holder && !holder.off && holder.id !== plugin.id)
      throw new Error(`The plugin ${holder.id} is the formatter already. Disable one of the two.`);
    this.slot = { formatter, plugin };
  }

  get formatter(): Draft['formatter'] {
    if (!this.slot || this.slot.plugin.off) return undefined;
    const { formatter, plugin } = this.slot;
    return {
      plugin: plugin.id,
      format: async (draft) => within(FORMATTER_SECONDS, formatter.format(draft), (late) => `it ${late}`),
    };
  }

  /** Runs each step on the draft as it then stands. */
  async revise(draft: () => Draft, apply: (edit: Edit) => void | Promise<void>): Promise<void> {
    const run = async (stage: ReturnType<typeof stageOf>) => {
      for (const added of this.active().filter(({ step }) => stageOf(step) === stage)) {
        const edit = await this.ask(added, draft());
        if (edit) await apply(edit);
        if (stage === 'plain' && edit?.splices.length) await run('repair');
      }
    };
    for (const stage of ['raw', 'repair', 'plain', 'final'] as const) await run(stage);
  }

  /** A step that guards a path must get to refuse a deletion or a move too. */
  async release(path: string, text: string): Promise<void> {
    const draft: Draft = {
      path,
      before: text,
      text,
      touched: [],
      splices: [],
      eol: '\n',
      format: false,
      leaving: true,
    };
    for (const added of this.active()) if (!added.step.repairs) await this.ask(added, draft);
  }

  /** Call it as a write starts to land, and what it gives once it has. A preview is made meanwhile. */
  commenting(
    written: WrittenFile[],
    signal: AbortSignal | undefined,
    dryRun = false,
  ): () => Promise<string[]> {
    const files = written.filter(({ removed }) => !removed);
    const gone = written.filter(({ removed }) => removed);
    const seconds = secondsFor(files.reduce((sum, { after }) => sum + after.length, 0));
    const linesOf = async ({ step, plugin }: Added) => {
      const fault = (what: string) =>
        `${dryRun ? 'The' : 'The write has landed, but the'} plugin ${plugin.id} ${what}, so its comments are missing.`;
      try {
        return [...((await within(seconds, step.comment?.(files, gone, signal), fault)) ?? [])];
      } catch (error) {
        if (!signal?.aborted)
          this.log.error(`The plugin ${plugin.id} failed to comment on a write: ${messageOf(error)}`);
        return [error instanceof Overdue ? error.message : fault(`failed (${messageOf(error)})`)];
      }
    };
    const asked = this.active().filter(({ step }) => written.length > 0 && (!dryRun || step.previews));
    // The next turn comes when the write waits for the drive. Many files would be locked for longer.
    const early = asked.map((added) =>
      added.step.previews && written.length === 1 ? nextTurn().then(() => linesOf(added)) : undefined,
    );
    return async () => {
      const lines: string[] = [];
      for (const [index, added] of asked.entries()) lines.push(...(await (early[index] ?? linesOf(added))));
      return lines;
    };
  }

  private active(): Added[] {
    return this.added.filter(({ plugin }) => !plugin.off);
  }

  private async ask({ step, plugin }: Added, draft: Draft): Promise<Edit | undefined> {
    const fault = (what: string) =>
      `Nothing was written: a write step of the plugin ${plugin.id} ${what}. Ask the user to mend or disable it.`;
    let edit: Edit | undefined;
    try {
      const seconds = secondsFor(draft.text.length);
      edit = await within(seconds, step.revise?.(draft), fault);
    } catch (error) {
      // A refusal is its own message, but a mistake in the step must not be blamed on the tool.
      if (!MISTAKES.some((kind) => error instanceof kind)) throw error;
      throw new Error(fault(`crashed: ${error}`), { cause: error });
    }
    if (edit && !isEdit(edit))
      throw new Error(
        fault(
          'must return { splices: [{ start, end, text }] } or nothing (a formatter belongs in setFormatter)',
        ),
      );
    return edit;
  }
}
