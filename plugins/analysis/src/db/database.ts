import { LRUCache } from 'lru-cache';
import type { Definition } from './query.js';

export interface Query<Value, Context = never> extends Definition<Value, Context> {
  /** Its place among the queries. */
  readonly slot: number;
}

const queries: Query<unknown>[] = [];

export function register<Value, Context>(definition: Definition<Value, Context>): Query<Value, Context> {
  const query = { ...definition, slot: queries.length };
  queries.push(query);
  return query;
}

export const queryNamed = (name: string): Query<unknown> | undefined =>
  queries.find((query) => query.name === name);

/** One question: a query and a key. */
export interface Entry {
  readonly query: Query<unknown>;
  readonly key: string;
  /** Its latest answers, the most recently used first. */
  memos: readonly Memo[];
}

/** An answer. It holds for as long as each entry that it read has the digest that it had. */
export interface Memo {
  readonly digest: string;
  readonly reads: readonly Entry[];
  readonly digests: readonly string[];
  /** Undefined once it is evicted, or when it was restored from disk. */
  held: { value: unknown } | WeakRef<object> | undefined;
}

/** A write is checked by comparing the file before it with the file after it. */
const VERSIONS = 2;
const NO_MEMOS: readonly Memo[] = [];

export function heldBy({ held }: Memo): { value: unknown } | undefined {
  if (!(held instanceof WeakRef)) return held;
  const value = held.deref();
  return value && { value };
}

type Pool = LRUCache<Memo, { value: unknown }>;

/** Gives the answer that an earlier process had for a question. */
type Saved = (query: Query<unknown>, key: string) => Memo | undefined;

/** The answers that outlive a call. */
export class Database {
  saved: Saved | undefined;
  /** For each query, by key. */
  private readonly entries: Map<string, Entry>[] = [];
  /** The one copy of each key that all queries share. */
  private readonly keys = new Map<string, string>();
  private readonly pools = new Map<Query<unknown>, { asked: Pool; passing: Pool }>();

  constructor(
    /** Gives the stored answer that has a digest, if there is one. */
    readonly stored: (digest: string) => unknown,
    /** Multiplies each query's limit. */
    private readonly room = 1,
  ) {}

  entryOf(query: Query<unknown>, key: string): Entry {
    this.entries[query.slot] ??= new Map();
    const entries = this.entries[query.slot] as Map<string, Entry>;
    const found = entries.get(key);
    if (found) return found;
    // A key may be a slice of a file's text, and would keep all of it alive.
    const own = this.keys.get(key) ?? ` ${key}`.slice(1);
    const entry: Entry = { query, key: own, memos: NO_MEMOS };
    this.keys.set(own, own);
    entries.set(own, entry);
    const memo = this.saved?.(query, own);
    if (memo) entry.memos = [memo];
    return entry;
  }

  /** Puts an answer first among those of its entry. An answer that drops out stays in the snapshots that have it. */
  remember(entry: Entry, memo: Memo): void {
    const { memos, query } = entry;
    if (memos[0] === memo) return;
    const isReplaced = (old: Memo) => old === memo || (query.memory?.isRead && old.digest === memo.digest);
    entry.memos = [memo, ...memos.filter((old) => !isReplaced(old))].slice(0, VERSIONS);
    for (const old of memos)
      for (const pool of entry.memos.includes(old) ? [] : Object.values(this.pools.get(query) ?? {}))
        pool.delete(old);
  }

  /** Notes that an answer was used, and evicts others to make room for it. */
  use({ query, memos }: Entry, memo: Memo, held: { value: unknown }, isPassing: boolean): void {
    memo.held = held;
    if (!query.memory || !memos.includes(memo)) return;
    const { asked, passing } = this.poolsOf(query, query.memory);
    const pool = isPassing ? passing : asked;
    if (asked.get(memo) || pool.get(memo)) return;
    passing.delete(memo);
    pool.set(memo, held, { size: Math.min(pool.maxSize, Math.max(1, query.memory.weigh(held.value))) });
  }

  private poolsOf(
    query: Query<unknown>,
    { limit, inPassing, isRead }: NonNullable<Query<unknown>['memory']>,
  ) {
    const poolOf = (size: number): Pool =>
      new LRUCache({
        maxSize: Math.ceil(size * this.room),
        dispose: ({ value }, memo, reason) => {
          // The file may change on disk, so a text that is still in use is kept within reach.
          if (reason === 'evict') memo.held = isRead && value ? new WeakRef(value) : undefined;
        },
      });
    let pools = this.pools.get(query);
    if (!pools) {
      pools = { asked: poolOf(limit), passing: poolOf(inPassing ?? limit) };
      this.pools.set(query, pools);
    }
    return pools;
  }
}
