import type { Inputs } from '../inputs/inputs.js';
import { uniqueStamp } from '../inputs/stamp.js';
import { atOnce, isSteps, type Steps } from '../pace.js';
import { remembered } from '../remembered.js';
import type { FileChange } from '../service.js';
import { type Database, type Entry, heldBy, type Memo, type Query, register } from './database.js';
import { type Definition, digestOf } from './query.js';

export type QueryOf<Value> = Query<Value, Snapshot>;

export const query = <Value>(definition: Definition<Value, Snapshot>): QueryOf<Value> => register(definition);

/** An entry that is being checked, or computed and then with what it has read so far. */
interface Frame {
  entry: Entry;
  reads?: Map<Entry, string>;
}

/** Is thrown at a query that needs its own answer. */
const CYCLE = new Error('A query of the analysis depends on itself.');

/** The frames of the step that is running. It is empty at each pause. */
const stack: Frame[] = [];

function within<Result>(frame: Frame, work: () => Result): Result {
  for (const { entry } of stack) if (entry === frame.entry) throw CYCLE;
  stack.push(frame);
  try {
    return work();
  } finally {
    stack.pop();
  }
}

/**
 * The project at one moment, or as it would be after some changes. Each question has one answer in it:
 * a remembered one if all that it read is as it was, and otherwise a new one.
 */
export class Snapshot {
  readonly answers = new Map<Entry, Memo>();
  /** How many answers had to be computed, inputs aside. */
  computed = 0;
  private readonly inputValues = new Map<QueryOf<unknown>, Map<string, unknown>>();

  constructor(
    private readonly database: Database,
    readonly inputs: Inputs,
    /** The new text of each changed file, or undefined for a deleted one. */
    readonly changes: ReadonlyMap<string, string | undefined> = new Map(),
    private readonly onDisk?: Snapshot,
  ) {}

  with(changes: readonly FileChange[]): Snapshot {
    const all = new Map([...this.changes, ...changes.map(({ path, text }) => [path, text] as const)]);
    return new Snapshot(this.database, this.inputs, all, this.onDisk ?? this);
  }

  get<Value>(query: QueryOf<Value>, key: string): Value {
    const entry = this.database.entryOf(query, key);
    return (this.recall(entry, false) ?? atOnce(this.computing(entry, false))).value as Value;
  }

  /** `get`, in steps. `isPassing` says that the answer will not be needed again soon. */
  *getting<Value>(query: QueryOf<Value>, key: string, isPassing = false): Steps<Value> {
    const entry = this.database.entryOf(query, key);
    return (this.recall(entry, isPassing) ?? (yield* this.computing(entry, isPassing))).value as Value;
  }

  /** Undefined where the answer depends on the query that asks. */
  unlessCyclic<Value>(query: QueryOf<Value>, key: string): Value | undefined {
    try {
      return this.get(query, key);
    } catch (error) {
      return this.afterCycle(error);
    }
  }

  /** Does ahead, in steps, what `unlessCyclic` would do at once. */
  *preparing(query: QueryOf<unknown>, key: string): Steps {
    try {
      yield* this.getting(query, key);
    } catch (error) {
      this.afterCycle(error);
    }
  }

  /** Makes the answer that is being computed hold in this snapshot alone. */
  doNotReuse(): void {
    const frame = stack.at(-1);
    frame?.reads?.set(frame.entry, uniqueStamp());
  }

  /** The digest of the answer. An input gets no entry, as a search takes thousands. */
  digest(query: QueryOf<unknown>, key: string): string | undefined {
    if (query.input && !(this.onDisk && query.input.isPlanned(this, key)))
      return query.digest?.((this.onDisk ?? this).input(query, key), key);
    if (!this.knownEntry(query, key)) this.get(query, key);
    return this.knownDigest(query, key);
  }

  /** The question, if a remembered answer to it holds. */
  knownEntry(query: QueryOf<unknown>, key: string): Entry | undefined {
    const entry = this.database.entryOf(query, key);
    return this.holding(entry) && entry;
  }

  /** Whether this snapshot has been asked a question already. */
  wasAsked(query: QueryOf<unknown>, key: string): boolean {
    return this.answers.has(this.database.entryOf(query, key));
  }

  knownDigest(query: QueryOf<unknown>, key: string): string | undefined {
    return this.holding(this.database.entryOf(query, key))?.digest;
  }

  /** The answer, if it need not be computed. */
  known<Value>(query: QueryOf<Value>, key: string): Value | undefined {
    return this.recall(this.database.entryOf(query, key), false)?.value as Value | undefined;
  }

  /** An answer that leaves something out for a cycle depends on where the cycle was entered. */
  private afterCycle(error: unknown): undefined {
    if (error !== CYCLE) throw error;
    this.doNotReuse();
    return undefined;
  }

  private recall(entry: Entry, isPassing: boolean): { value: unknown } | undefined {
    const memo = this.holding(entry);
    if (!memo) return undefined;
    const stored = entry.query.isStored && !memo.held ? this.database.stored(memo.digest) : undefined;
    const held = stored === undefined ? heldBy(memo) : { value: stored };
    return held && this.use(entry, memo, held, isPassing);
  }

  private use(entry: Entry, memo: Memo, held: { value: unknown }, isPassing: boolean) {
    stack.at(-1)?.reads?.set(entry, memo.digest);
    this.database.use(entry, memo, held, isPassing || stack.length > 0);
    return held;
  }

  private holding(entry: Entry): Memo | undefined {
    let memo = this.answers.get(entry);
    if (memo) return memo;
    if (entry.query.input) memo = this.inputOf(entry);
    else if (entry.memos.length > 0) {
      memo = within({ entry }, () => entry.memos.find(this.holds));
      if (memo) this.database.remember(entry, memo);
    }
    if (memo) this.answers.set(entry, memo);
    return memo;
  }

  /** Stops at the first read that has changed, as a new computation might not make the later ones. */
  private readonly holds = ({ reads, digests }: Memo): boolean => {
    try {
      for (let index = 0; index < reads.length; index++) {
        const entry = reads[index] as Entry;
        if (!this.holding(entry) && entry.query.digest) atOnce(this.computing(entry, true));
        if (this.answers.get(entry)?.digest !== digests[index]) return false;
      }
      return true;
    } catch (error) {
      if (error !== CYCLE) throw error;
      return false;
    }
  };

  private input(query: QueryOf<unknown>, key: string): unknown {
    const values = remembered(this.inputValues, query, () => new Map<string, unknown>());
    return remembered(values, key, () => query.compute(this, key, []));
  }

  private inputOf(entry: Entry): Memo | undefined {
    const [query, { key }] = [entry.query as QueryOf<unknown>, entry];
    if (this.onDisk && !query.input?.isPlanned(this, key)) return this.onDisk.holding(entry);
    const value = this.input(query, key);
    return { digest: query.digest?.(value, key) ?? '', reads: [], digests: [], held: { value } };
  }

  private *computing(entry: Entry, isPassing: boolean): Steps<{ value: unknown }> {
    const [query, { key }] = [entry.query as QueryOf<unknown>, entry];
    const frame = { entry, reads: new Map<Entry, string>() };
    const earlier = entry.memos.flatMap((memo) => heldBy(memo) ?? []).map(({ value }) => value);
    const result = within(frame, () => query.compute(this, key, earlier));
    let value: unknown = result;
    while (isSteps(result)) {
      const step = within(frame, () => result.next());
      value = step.value;
      if (step.done) break;
      yield step.value;
    }
    // An answer that was only evicted keeps its digest, by which others know it.
    let memo = this.answers.get(entry);
    if (!memo) {
      const digests = [...frame.reads.values()];
      const digest = query.digest?.(value, key) ?? digestOf([query.name, key, ...digests].join('\n'));
      memo = { digest, reads: [...frame.reads.keys()], digests, held: undefined };
      this.answers.set(entry, memo);
      this.database.remember(entry, memo);
      this.computed++;
    } else if (query.memory?.isRead && query.digest?.(value, key) !== memo.digest)
      throw new Error(`${key} changed while it was being analysed. Try again.`);
    return this.use(entry, memo, { value }, isPassing);
  }
}
