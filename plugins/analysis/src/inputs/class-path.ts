import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { dirname, extname, relative, sep } from 'node:path';
import { codeOf, isInside, realPathOf } from 'replwright/plugin';
import type { Syntax } from 'replwright/services';
import { every, type Steps } from '../pace.js';
import { remembered } from '../remembered.js';
import { munged } from '../walk/names.js';
import type { Folder } from './listing.js';
import { BUILD_FILES } from './modules/builds.js';
import type { Module, Modules } from './modules/types.js';
import { type Stamp, stampOf, statOf } from './stamp.js';
import { isSource, readContent } from './text.js';

/** Where build tools write, as a part of a class-path folder's name or just inside one. */
const OUTPUT_FOLDERS = new Set(['target', 'classes', 'out', 'dist', 'public', 'node_modules']);
const OUTPUT_DATA = /(^manifest|\.cache)\.edn$/;
/** A build file may name any folder, such as the root of the disk. */
const MOST_FOLDERS = 20_000;

/** What the class path has beyond the files that git would track. Paths are real ones. */
interface Unlisted {
  /** The project's, though git ignores them or a link leads to them. */
  own: string[];
  /** Those of a nested repository, or outside the project. */
  foreign: string[];
  /** Why each of some folders was not looked through. */
  unread: Map<string, string>;
}

const isOutput = (from: string, folder: string) =>
  relative(from, folder)
    .split(sep)
    .some((name) => OUTPUT_FOLDERS.has(name));

type Stamped<Value> = Map<string, { stamp: Stamp; value: Value }>;

function whileUnchanged<Value>(known: Stamped<Value>, path: string, find: () => Value): Value {
  const stamp = stampOf(path);
  const old = known.get(path);
  if (old?.stamp === stamp) return old.value;
  const value = find();
  known.set(path, { stamp, value });
  return value;
}

/** What holds for as long as a listing does. */
function tablesOf(files: readonly string[]) {
  return {
    listed: new Set(files),
    builds: files.filter((path) => BUILD_FILES.has(path.slice(path.lastIndexOf(sep) + 1))),
    /** The folders of the class path under which git would track all. */
    whole: new Set<string>(),
  };
}

/** Finds the source that the build files put on the class path, whatever git makes of it. */
export class ClassPathFiles {
  private readonly entries: Stamped<{ path: string; entry: Dirent }[]> = new Map();
  private readonly listings = new WeakMap<readonly string[], ReturnType<typeof tablesOf>>();
  private readonly namespaces: Stamped<string | undefined> = new Map();

  constructor(
    private readonly projectDir: string,
    private readonly syntax: Syntax,
  ) {}

  /** `files` and `known` are the files and the folders that git would track. */
  *besides(files: readonly string[], known: ReadonlyMap<string, Folder>, modules: Modules): Steps<Unlisted> {
    const { listed, builds, whole } = remembered(this.listings, files, () => tablesOf(files));
    const found: Unlisted = { own: [], foreign: [], unread: new Map() };
    const taken = new Set<string>();
    const isDue = every(64);
    for (const root of this.roots(modules.among(builds))) {
      if (whole.has(root)) continue;
      let isAllTracked = true;
      /** Each real folder, to its path from the root or from the last link. */
      const folders = new Map([[root, '']]);
      for (const [folder, resource] of folders) {
        if (folders.size > MOST_FOLDERS) {
          found.unread.set(root, `it passes the limit of ${MOST_FOLDERS} folders`);
          break;
        }
        const isWanted = (path: string, name: string) =>
          !(name.includes('.') || folders.has(path) || (resource === '' && OUTPUT_FOLDERS.has(name)));
        const tracked = known.get(folder);
        isAllTracked &&= tracked?.isWhole === true;
        for (const path of tracked?.isWhole ? tracked.entries : []) {
          const name = known.has(path) ? path.slice(folder.length + 1) : undefined;
          if (name && isWanted(path, name)) folders.set(path, `${resource}${name}/`);
        }
        for (const { path: written, entry } of tracked?.isWhole ? [] : this.entriesOf(folder, found.unread)) {
          if (listed.has(written)) continue;
          const { name } = entry;
          const kind = entry.isSymbolicLink() ? statOf(written) : entry;
          const path = kind && kind !== entry ? realPathOf(written) : written;
          if (kind?.isDirectory()) {
            const isLink = kind !== entry;
            if (isWanted(path, name) && (!isLink || !isOutput(this.projectDir, path)))
              folders.set(path, isLink ? '' : `${resource}${name}/`);
          } else if (kind?.isFile() && !listed.has(path) && !taken.has(path)) {
            if (!this.isWrittenByHand(path, resource, name)) continue;
            taken.add(path);
            (this.isForeign(dirname(path)) ? found.foreign : found.own).push(path);
            yield;
          }
        }
        if (isDue()) yield;
      }
      if (isAllTracked && !found.unread.has(root)) whole.add(root);
    }
    return found;
  }

  private roots(modules: Module[]): Set<string> {
    const roots = modules.flatMap(({ folder, sourceFolders, testFolders, extraFolders }) =>
      [...sourceFolders, ...(this.isForeign(folder) ? [] : [...testFolders, ...extraFolders])].filter(
        (root) => statOf(root)?.isDirectory() && !isOutput(folder, root),
      ),
    );
    return new Set(roots.map(realPathOf));
  }

  private entriesOf(folder: string, unread: Unlisted['unread']) {
    try {
      return whileUnchanged(this.entries, folder, () =>
        readdirSync(folder, { withFileTypes: true })
          .filter((entry) => !entry.isFile() || this.syntax.isClojure(entry.name))
          .map((entry) => ({
            path: folder.endsWith(sep) ? folder + entry.name : folder + sep + entry.name,
            entry,
          })),
      );
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') unread.set(folder, `it cannot be read (${codeOf(error)})`);
      return [];
    }
  }

  /** A compiler's copy of `app/cart.cljs` lies deeper than `require` would look, as in `js/app/cart.cljs`. */
  private isWrittenByHand(path: string, resource: string, name: string): boolean {
    if (!this.syntax.isClojure(name) || OUTPUT_DATA.test(name)) return false;
    if (resource === '' || name.endsWith('.edn')) return true;
    const namespace = whileUnchanged(this.namespaces, path, () => {
      const source = readContent(path, this.syntax);
      return isSource(source) ? this.syntax.namespace(this.syntax.parse(source.text)).name : undefined;
    });
    return (
      !namespace || !(resource + name).endsWith(`/${munged(namespace).replaceAll('.', '/')}${extname(name)}`)
    );
  }

  private isForeign(folder: string): boolean {
    if (!isInside(this.projectDir, folder)) return true;
    return (
      folder !== this.projectDir && (existsSync(`${folder}${sep}.git`) || this.isForeign(dirname(folder)))
    );
  }
}
