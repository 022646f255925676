import { isDeepStrictEqual } from 'node:util';
import { type CallOptions, isInside } from 'replwright/plugin';
import type { ProjectFiles } from 'replwright/services';
import { Database } from './db/database.js';
import { Snapshot } from './db/snapshot.js';
import { AnalysedFile } from './file.js';
import { introducedBy } from './findings/introduced.js';
import { Indexer } from './indexer.js';
import type { Inputs } from './inputs/inputs.js';
import type { LibraryIndex } from './inputs/libraries/index.js';
import { isFolder } from './inputs/modules/disk.js';
import type { ModuleIndex } from './inputs/modules/index.js';
import type { Paths } from './inputs/paths.js';
import { SourceFiles } from './inputs/source-files.js';
import { inSlices, reporting } from './pace.js';
import { Project } from './project.js';
import { clueTo } from './queries/clues.js';
import { sourceAt } from './queries/files.js';
import { Finder, type Index, TextSearch } from './queries/finder.js';
import { walk } from './queries/walk.js';
import type {
  Analysis,
  FileAnalysis,
  Finding,
  ProjectAnalysis,
  ProjectOptions,
  Revision,
} from './service.js';

/** A project that takes longer to list is large. */
const LISTING_MS = 25;

/** Takes a snapshot of the project for each call. */
export class Engine implements Pick<Analysis, 'project' | 'introduced' | 'file'> {
  private readonly files: SourceFiles;
  private readonly indexer: Indexer;
  private readonly database: Database;
  /** By the signal of a tool's call. A refactoring checks its plan, and then the write asks the same. */
  private readonly lastChecks = new WeakMap<AbortSignal, { revisions: Revision[]; found: Finding[] }>();

  /** `room` multiplies the memory that answers may take. */
  constructor(
    private readonly inputs: Omit<Inputs, 'paths'> & { modules: ModuleIndex; libraries: LibraryIndex },
    projectFiles: ProjectFiles,
    stateDir: string,
    room?: number,
  ) {
    const { projectDir, syntax, modules } = inputs;
    this.files = new SourceFiles(projectDir, projectFiles, syntax);
    this.indexer = new Indexer(stateDir, projectDir, () => ({
      folders: this.files.listing.folders,
      builds: modules.builds,
    }));
    this.database = new Database((digest) => this.indexer.shelf.read(digest), room);
    const saved = this.indexer.restore(this.database);
    if (saved) this.files.listing.folders = saved.folders;
    for (const [file, build] of saved?.builds ?? []) modules.builds.set(file, build);
  }

  async project({ folders = [], expected, ...options }: ProjectOptions = {}): Promise<ProjectAnalysis> {
    const { projectDir } = this.inputs;
    const { signal } = options;
    const outside = folders.filter((folder) => !isInside(projectDir, folder) && isFolder(folder));
    const text = new TextSearch([projectDir, ...outside], signal);
    // While a large project is listed for the first time ever, the other core can search it.
    const [pattern] =
      expected && this.files.listing.folders.byPath.size === 0 ? clueTo(expected).patterns : [];
    const early = pattern && setTimeout(() => text.filesWithout(pattern).catch(() => {}), LISTING_MS);
    const taking = this.snapshotNow(signal, outside).finally(() => clearTimeout(early));
    const snapshot = await reporting('Listing files', options, taking);
    const index: Index = (one, paths) =>
      this.indexer.codesOf(one, paths, one === snapshot && outside.length === 0);
    return new Project(new Finder(snapshot, signal, index, text), options);
  }

  async introduced(revisions: readonly Revision[], options: CallOptions = {}): Promise<Finding[]> {
    const { signal } = options;
    const ofCode = revisions.filter(({ path, before, after }) => before !== after && !path.endsWith('.edn'));
    const last = signal && this.lastChecks.get(signal);
    if (signal) this.lastChecks.delete(signal);
    if (last && isDeepStrictEqual(last.revisions, ofCode)) return last.found;
    const found = await this.check(revisions, options);
    if (signal) this.lastChecks.set(signal, { revisions: ofCode, found: structuredClone(found) });
    return found;
  }

  private async check(revisions: readonly Revision[], options: CallOptions): Promise<Finding[]> {
    const { signal } = options;
    const index: Index = (snapshot, paths) => this.indexer.codesOf(snapshot, paths, false);
    const check = (snapshot: Snapshot, isCurrent: () => Promise<boolean>) =>
      introducedBy(revisions, snapshot, index, options, isCurrent);
    // Most writes bring no finding and bear on no other file, and it takes no fresh listing to tell so.
    const known = this.files.last;
    const isCurrent = async () => (await this.snapshotNow(signal)).inputs.paths === known;
    return (
      (known && (await check(this.snapshotOf(known), isCurrent))) ??
      (await check(await this.snapshotNow(signal), async () => true)) ??
      []
    );
  }

  async file(path: string, text: string): Promise<FileAnalysis> {
    const at = this.inputs.syntax.isClojure(path, text) ? path : `${path}.cljc`;
    const { last } = this.files;
    const snapshot = (last ? this.snapshotOf(last) : await this.snapshotNow()).with([{ path: at, text }]);
    await inSlices(snapshot.getting(walk, at));
    return new AnalysedFile(snapshot, sourceAt(snapshot, at) ?? { path: at, text, utf8: true });
  }

  close(): Promise<void> {
    return this.indexer.close();
  }

  private async snapshotNow(signal?: AbortSignal, outside?: readonly string[]): Promise<Snapshot> {
    const modules = this.inputs.modules.now();
    return this.snapshotOf(await this.files.current(modules, signal, outside), modules);
  }

  private snapshotOf(paths: Paths, modules = this.inputs.modules.now()): Snapshot {
    const libraries = this.inputs.libraries.now(modules);
    return new Snapshot(this.database, { ...this.inputs, paths, modules, libraries });
  }
}
