import type { Snapshot } from '../db/snapshot.js';
import { filesWithout } from '../inputs/ripgrep.js';
import { inSlices, type Steps } from '../pace.js';
import { remembered } from '../remembered.js';
import type { Clue } from './clues.js';
import { pathsOf } from './files.js';
import { codeOf, UNINDEXED } from './meanings.js';

/** So many files are quicker to read than to index, or to start ripgrep for. */
export const FEW_FILES = 200;

/** A file that may matter to a question. */
export interface Candidate {
  path: string;
  /** Whether the index says that it does. Otherwise its text has yet to be held against the clue. */
  isSure: boolean;
}

/** The text searches of one call, each made once. They are of the files on disk. */
export class TextSearch {
  private readonly answers = new Map<string, Promise<ReadonlySet<string>>>();

  constructor(
    private readonly folders: readonly string[],
    private readonly signal: AbortSignal | undefined,
  ) {}

  filesWithout(pattern: string): Promise<ReadonlySet<string>> {
    return remembered(this.answers, pattern, () => filesWithout(this.folders, pattern, this.signal));
  }
}

function holdsAny(own: string, codes: readonly string[] = []): boolean {
  for (const code of codes) if (own.includes(code)) return true;
  return false;
}

/** For each path, the codes of its terms if the index has them. */
export type Index = (snapshot: Snapshot, paths: readonly string[]) => Steps<(string | undefined)[]>;

/** Tells which files a question has to open: by the index, and by a text search for the files that it lacks. */
export class Finder {
  private codes: Promise<(string | undefined)[]> | undefined;

  constructor(
    readonly snapshot: Snapshot,
    private readonly signal: AbortSignal | undefined,
    private readonly index: Index,
    private readonly text = new TextSearch(snapshot.inputs.paths.roots, signal),
  ) {}

  of(snapshot: Snapshot): Finder {
    return new Finder(snapshot, this.signal, this.index, this.text);
  }

  /** Whether the index has most of the files. */
  async isIndexed(): Promise<boolean> {
    const codes = await this.indexed();
    return 2 * codes.filter(Boolean).length > codes.length;
  }

  private async indexed(): Promise<(string | undefined)[]> {
    const { all } = pathsOf(this.snapshot);
    if (all.length > FEW_FILES) this.codes ??= inSlices(this.index(this.snapshot, all), this.signal);
    return this.codes ?? [];
  }

  /** In the order of the listing. */
  async candidates(clue: Clue): Promise<Candidate[]> {
    const { all } = pathsOf(this.snapshot);
    const codes = clue.terms ? await this.indexed() : [];
    const [sure, hints] = [clue.terms, clue.hints].map((some) => some?.map(codeOf) ?? []);
    let found: (Candidate & { isIndexed: boolean })[] = [];
    for (let index = 0; index < all.length; index++) {
      const own = codes[index] ?? UNINDEXED;
      const isSure = own !== UNINDEXED && holdsAny(own, sure);
      if (own === UNINDEXED || isSure || holdsAny(own, hints))
        found.push({ path: all[index] as string, isSure, isIndexed: own !== UNINDEXED });
    }
    for (const pattern of clue.patterns) {
      if (found.filter(({ isIndexed }) => !isIndexed).length <= Math.max(FEW_FILES, all.length / 8)) break;
      const lacking = await this.text.filesWithout(pattern);
      found = found.filter(
        ({ path, isIndexed }) => isIndexed || !lacking.has(path) || this.snapshot.changes.has(path),
      );
    }
    return found;
  }
}
