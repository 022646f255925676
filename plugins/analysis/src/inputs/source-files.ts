import { isDeepStrictEqual } from 'node:util';
import type { ProjectFiles, Syntax } from 'replwright/services';
import { inSlices } from '../pace.js';
import { remembered } from '../remembered.js';
import { ClassPathFiles } from './class-path.js';
import { Listing } from './listing.js';
import type { Modules } from './modules/types.js';
import { Paths } from './paths.js';

/** Finds a project's source: what git would track, and what else its class path has. */
export class SourceFiles {
  /** The project's own, as they were last found. */
  last: Paths | undefined;
  readonly listing: Listing;
  private readonly outside = new Map<string, Listing>();
  private readonly classPath: ClassPathFiles;

  constructor(
    private readonly projectDir: string,
    private readonly projectFiles: ProjectFiles,
    private readonly syntax: Syntax,
  ) {
    this.listing = new Listing(projectDir, projectFiles, syntax);
    this.classPath = new ClassPathFiles(projectDir, syntax);
  }

  /** As they are now, with those of some folders outside the project. The same files give the same object. */
  async current(
    modules: Modules,
    signal: AbortSignal | undefined,
    folders: readonly string[] = [],
  ): Promise<Paths> {
    const { projectDir, projectFiles, syntax, listing } = this;
    const files = await listing.current(signal);
    const { own, foreign, unread } = await inSlices(
      this.classPath.besides(files, listing.folders.byPath, modules),
      signal,
    );
    const all = own.length > 0 ? files.concat(own) : files;
    const { last } = this;
    const isSame =
      last?.all.length === all.length &&
      (last.all === all || all.every((path, index) => path === last.all[index])) &&
      isDeepStrictEqual([last.foreign, last.unread], [foreign, unread]);
    let paths = isSame ? last : new Paths(all, foreign, unread, [projectDir]);
    this.last = paths;
    if (folders.length > 0) {
      const listingOf = (folder: string) =>
        remembered(this.outside, folder, () => new Listing(folder, projectFiles, syntax));
      const others = await Promise.all(folders.map((folder) => listingOf(folder).current(signal)));
      const wider = new Set([...all, ...others.flat()]);
      paths = new Paths(
        [...wider],
        foreign.filter((path) => !wider.has(path)),
        unread,
        [projectDir, ...folders],
      );
    }
    return paths;
  }
}
