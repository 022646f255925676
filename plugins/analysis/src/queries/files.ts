import { dirname, sep } from 'node:path';
import { digestOf } from '../db/query.js';
import { query, type Snapshot } from '../db/snapshot.js';
import { Paths } from '../inputs/paths.js';
import { stampOf, uniqueStamp } from '../inputs/stamp.js';
import { type Content, isSource, MB, readContent, type Source, sourceOf } from '../inputs/text.js';
import { remembered } from '../remembered.js';

export const listDigest = (list: readonly string[]): string => digestOf(list.join('\0'));

export const stamp = query<string>({
  name: 'stamp',
  input: { isPlanned: ({ changes }, path) => changes.has(path) },
  compute: ({ changes }, path) =>
    !changes.has(path) ? stampOf(path) : changes.get(path) === undefined ? '' : uniqueStamp(),
  digest: (value) => value,
});

export const exists = query<boolean>({
  name: 'exists',
  compute: (snapshot, path) => snapshot.get(stamp, path) !== '',
  digest: String,
});

const digests = new WeakMap<object, string>();

export const content = query<Content>({
  name: 'content',
  compute(snapshot, path, earlier) {
    if (!snapshot.get(stamp, path)) return undefined;
    const { changes, inputs } = snapshot;
    const planned = changes.get(path);
    const found =
      planned === undefined ? readContent(path, inputs.syntax) : sourceOf(path, planned, true, inputs.syntax);
    // A read that failed may work the next time.
    if (found && found.text === undefined) snapshot.doNotReuse();
    if (!isSource(found)) return found;
    return (
      earlier.filter(isSource).find(({ text, utf8 }) => text === found.text && utf8 === found.utf8) ?? found
    );
  },
  digest: (found) =>
    found
      ? remembered(
          digests,
          found,
          () => (isSource(found) ? +found.utf8 : found.reason) + digestOf(found.text ?? ''),
        )
      : '',
  memory: { weigh: (found) => found?.text?.length ?? 0, limit: 8 * MB, inPassing: 2 * MB, isRead: true },
});

/** Undefined for a file that is missing, no source, or left out. */
export function sourceAt(snapshot: Snapshot, path: string): Source | undefined {
  const found = snapshot.get(content, path);
  return isSource(found) ? found : undefined;
}

/** Its key is empty. The files that planned changes add come last. */
const listing = query<Paths>({
  name: 'listing',
  input: { isPlanned: () => true },
  compute({ changes, inputs: { paths, syntax } }) {
    if (changes.size === 0) return paths;
    const isThere = (path: string) => {
      const text = changes.get(path);
      return text === undefined ? !changes.has(path) : syntax.isClojure(path, text);
    };
    if ([...changes.keys()].every((path) => isThere(path) === paths.all.includes(path))) return paths;
    const all = [...new Set([...paths.all, ...changes.keys()])].filter(isThere);
    const foreign = paths.foreign.filter((path) => !changes.has(path));
    return new Paths(all, foreign, paths.unread, paths.roots);
  },
  digest: (paths) => remembered(digests, paths, () => listDigest(paths.all)),
});

export const pathsOf = (snapshot: Snapshot): Paths => snapshot.get(listing, '');

// These narrow the listing, so that a new file changes only the answers that it bears on.

/** The code files with one name, their extension aside. */
export const named = query<readonly string[]>({
  name: 'named',
  compute: (snapshot, stem) => pathsOf(snapshot).named(stem).toSorted(),
  digest: listDigest,
});

/** The code files in the folders that have one name. */
export const inFolders = query<readonly string[]>({
  name: 'inFolders',
  compute: (snapshot, name) => pathsOf(snapshot).inFolders(name).toSorted(),
  digest: listDigest,
});

const home = query<string>({
  name: 'home',
  compute(snapshot, start) {
    const paths = pathsOf(snapshot);
    let folder = start;
    while (folder !== snapshot.inputs.projectDir && folder !== dirname(folder) && !paths.isHome(folder))
      folder = dirname(folder);
    return folder;
  },
  digest: (folder) => folder,
});

/** The nearest folder that has a build file or a lint config. All the files under it have the same settings. */
export const homeOf = (snapshot: Snapshot, path: string): string =>
  snapshot.get(home, path.slice(0, path.lastIndexOf(sep)) || sep);
