import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Database } from './db/database.js';
import { Graph, type GraphData, graphOf } from './db/graph.js';
import { digestOf } from './db/query.js';
import { Shelf } from './db/shelf.js';
import type { QueryOf, Snapshot } from './db/snapshot.js';
import type { Folders } from './inputs/listing.js';
import type { KnownBuilds } from './inputs/modules/index.js';
import { every, inSlices, type Steps, whileIdle } from './pace.js';
import { meanings, terms } from './queries/meanings.js';
import { inRequireOrder } from './queries/passes.js';
import { outline } from './queries/walk.js';

const CATALOGUE = 'catalogue';
/** Fewer new answers are saved only when the server closes. */
const WORTH_SAVING = 500;

/** The inputs that are worth keeping, each with its stamps. */
interface KnownInputs {
  folders: Folders;
  builds: KnownBuilds;
}

interface Catalogue extends KnownInputs {
  /** The answers of another build of the analysis may differ. */
  build: string;
  graph: GraphData;
}

/** Each build and each installation makes the folder of this code anew. */
function thisBuild(): string {
  const { size, mtimeMs, ctimeMs } = statSync(new URL('.', import.meta.url));
  return `${size} ${mtimeMs} ${ctimeMs}`;
}

/** Keeps on disk what each file of a large project defines and uses, and works it out while the server is idle. */
export class Indexer {
  readonly shelf: Shelf;
  private readonly build = thisBuild();
  /** The snapshot of the latest search. */
  private snapshot: Snapshot | undefined;
  /** As it was last saved. */
  private graph: Graph | undefined;
  /** How many answers have been computed since. */
  private unsaved = 0;
  private working: Promise<void> | undefined;
  private stop = new AbortController();

  constructor(
    stateDir: string,
    projectDir: string,
    private readonly inputs: () => KnownInputs,
  ) {
    this.shelf = new Shelf(join(stateDir, 'index', digestOf(projectDir)));
  }

  /** Lets a database take up the saved answers, and gives the saved inputs. */
  restore(database: Database): KnownInputs | undefined {
    const catalogue = this.shelf.read(CATALOGUE) as Catalogue | undefined;
    if (catalogue?.build !== this.build) return undefined;
    this.graph = new Graph(catalogue.graph);
    database.saved = (query, key) => this.graph?.memoOf(query, key, database.entryOf.bind(database));
    return catalogue;
  }

  /** For each path, the codes of its terms if the index has them. With `follows`, it then works out the others. */
  *codesOf(snapshot: Snapshot, paths: readonly string[], follows: boolean): Steps<(string | undefined)[]> {
    const saved = this.graph?.checkedIn(snapshot);
    const codes: (string | undefined)[] = [];
    const isDue = every(32);
    for (const path of paths) {
      codes.push(saved?.(terms, path) ?? snapshot.knownDigest(terms, path));
      if (isDue()) yield;
    }
    if (follows)
      this.follow(
        snapshot,
        paths.filter((_, index) => codes[index] === undefined),
      );
    return codes;
  }

  async close(): Promise<void> {
    const { snapshot, stop } = this;
    stop.abort();
    await this.working;
    // The listing is worth saving though no file is indexed yet.
    if (snapshot && (this.unsaved > 0 || !this.graph)) await this.save(snapshot).catch(() => {});
  }

  private follow(snapshot: Snapshot, lacking: readonly string[]): void {
    this.stop.abort();
    this.stop = new AbortController();
    const { signal } = this.stop;
    this.snapshot = snapshot;
    const work = async () => {
      await whileIdle(this.indexing(snapshot, lacking), signal).finally(() => {
        this.unsaved += snapshot.computed;
      });
      if (this.unsaved >= WORTH_SAVING) await this.save(snapshot);
    };
    // Indexing fails when a file changes meanwhile, and the next search starts it again.
    this.working = Promise.all([this.working, work().catch(() => {})]).then(() => {});
  }

  private indexing(snapshot: Snapshot, lacking: readonly string[]): Steps {
    const { shelf } = this;
    function* store(query: QueryOf<unknown>, path: string): Steps {
      const value = yield* snapshot.getting(query, path, true);
      if (value) shelf.write(snapshot.knownDigest(query, path) as string, value);
    }
    return inRequireOrder(snapshot, lacking, terms, function* (path) {
      yield* store(outline, path);
      yield* store(meanings, path);
      snapshot.get(terms, path);
    });
  }

  private async save(snapshot: Snapshot): Promise<void> {
    this.unsaved = 0;
    const graph = await inSlices(graphOf(snapshot, terms, snapshot.inputs.paths.all));
    this.graph = new Graph(graph);
    this.shelf.write(CATALOGUE, { build: this.build, ...this.inputs(), graph } satisfies Catalogue);
    const kept = new Set([CATALOGUE]);
    for (const [{ query }, { digest }] of snapshot.answers) if (query.isStored) kept.add(digest);
    await this.shelf.keepOnly((name) => kept.has(name));
  }
}
