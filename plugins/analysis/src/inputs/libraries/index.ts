import type { Syntax } from 'replwright/services';
import { remembered } from '../../remembered.js';
import { parseClass } from '../java/class-file.js';
import type { ClassSource } from '../java/types.js';
import type { ModuleIndex } from '../modules/index.js';
import type { Module } from '../modules/types.js';
import { stampOf } from '../stamp.js';
import { openArchive } from './archive.js';
import { CACHES, cachedEntries, cacheFiles, type Listed } from './caches.js';
import { declaredEntries } from './declared.js';
import { everyLibraryAmong, firstVersions } from './library.js';
import type { Archive, ClassPath, Libraries, Library, LibraryFile } from './types.js';

const LINT_CONFIG = /^clj-kondo\.exports\/.+\/config\.edn$/;
const SOURCE = /\.clj[sc]?$/;

/** The sources and lint configs of one library. Each is unpacked when it is first asked for. */
class LibrarySources {
  readonly entries = new Set<string>();
  /** The folders that hold compiled classes. */
  readonly packages = new Set<string>();
  private readonly files = new Map<string, LibraryFile>();
  /** A class is read with its ancestors, so the jar is held until the memory is needed. */
  private archive: WeakRef<Archive> | undefined;

  constructor(private readonly library: Library) {
    for (const entry of this.open()?.archive.sizes.keys() ?? [])
      if (SOURCE.test(entry) || LINT_CONFIG.test(entry)) this.entries.add(entry);
      else if (entry.endsWith('.class')) this.packages.add(entry.slice(0, entry.lastIndexOf('/') + 1));
  }

  /** Undefined where it has no class in a folder. */
  holding(folder: string): Archive | undefined {
    if (!this.packages.has(folder)) return undefined;
    const archive = this.archive?.deref() ?? this.open()?.archive;
    this.archive = archive && new WeakRef(archive);
    return archive;
  }

  read(entries: string[]): LibraryFile[] {
    const missing = entries.filter((entry) => !this.files.has(entry));
    for (const [entry, bytes] of (missing.length > 0 && this.open(missing)?.files) || [])
      this.files.set(entry, { library: this.library, entry, text: new TextDecoder().decode(bytes) });
    return entries.flatMap((entry) => this.files.get(entry) ?? []);
  }

  private open(entries: string[] = []) {
    try {
      const archive = openArchive(this.library.path);
      return { archive, files: entries.length > 0 ? archive.read(entries) : [] };
    } catch {
      // Without a missing or damaged library less is known, and nothing wrongly.
      return undefined;
    }
  }
}

/** What has been read of the libraries. */
class Known {
  readonly classPaths = new Map<string, { stamp: string; classPath: ClassPath }>();
  readonly contents = new Map<string, { stamp: string; contents: LibrarySources }>();
  /** Which library has each entry, for one class path. */
  readonly holders = new WeakMap<ClassPath, Map<string, LibrarySources>>();
}

export class LibraryIndex implements Libraries {
  readonly among: Libraries['among'] = (entries, own) => firstVersions(everyLibraryAmong(entries, own));
  readonly open = openArchive;

  constructor(
    private readonly modules: ModuleIndex,
    private readonly syntax: Syntax,
    private readonly known = new Known(),
    private readonly seen?: Map<Module | undefined, ClassPath>,
  ) {}

  /** A view that looks at each module's class path once. */
  now(modules: ModuleIndex): LibraryIndex {
    return new LibraryIndex(modules, this.syntax, this.known, new Map());
  }

  classPath(path: string): ClassPath {
    const module = this.modules.of(path);
    const find = () => this.classPathOf(module);
    return this.seen ? remembered(this.seen, module, find) : find();
  }

  private classPathOf(module: Module | undefined): ClassPath {
    const { projectDir } = this.modules;
    const folder = module?.folder ?? projectDir;
    const files = [
      ...(module?.builds ?? []).map(({ file }) => file),
      ...[folder, projectDir].flatMap((one) => CACHES.flatMap((cache) => cacheFiles(one, cache))),
    ];
    const stamp = files.map((file) => stampOf(file)).join();
    const known = this.known.classPaths.get(folder);
    if (known?.stamp === stamp) return known.classPath;
    const listed = this.listed(folder, module);
    const all = everyLibraryAmong(
      listed.flatMap(({ entries }) => entries),
      [projectDir],
    );
    const libraries = firstVersions(all);
    const classPath = {
      libraries,
      otherVersions: all.filter((library) => !libraries.includes(library)),
      origins: listed.map(({ origin }) => origin),
      commands: CACHES.filter((cache) => module?.builds.some(({ tool }) => tool === cache.tool)).map(
        ({ command }) => command,
      ),
    };
    this.known.classPaths.set(folder, { stamp, classPath });
    return classPath;
  }

  source(path: string, namespace: string, platform: 'clj' | 'cljs'): LibraryFile | undefined {
    const holders = this.holdersFor(path);
    const stem = namespace.replaceAll('-', '_').replaceAll('.', '/');
    const entry = [`${stem}.${platform}`, `${stem}.cljc`].find((name) => holders.has(name));
    return entry ? holders.get(entry)?.read([entry])[0] : undefined;
  }

  classes(path: string): ClassSource {
    const jars = this.classPath(path)
      .libraries.filter(({ kind }) => kind === 'jar')
      .map((library) => this.contentsOf(library));
    const holding = (folder: string) => jars.flatMap((jar) => jar.holding(folder) ?? []);
    return {
      namesIn(hostPackage) {
        const folder = `${hostPackage.replaceAll('.', '/')}/`;
        return holding(folder)
          .flatMap(({ sizes }) => [...sizes.keys()].filter((entry) => entry.startsWith(folder)))
          .flatMap((entry) => /^([^/]+)\.class$/.exec(entry.slice(folder.length))?.[1] ?? []);
      },
      read(name) {
        const entry = `${name.replaceAll('.', '/')}.class`;
        const jar = holding(entry.slice(0, entry.lastIndexOf('/') + 1)).find(({ sizes }) => sizes.has(entry));
        const bytes = jar?.read([entry])[0]?.[1];
        return bytes && parseClass(bytes);
      },
    };
  }

  lintConfigs(path: string): LibraryFile[] {
    return [...this.holdersFor(path)]
      .filter(([entry]) => LINT_CONFIG.test(entry))
      .flatMap(([entry, contents]) => contents.read([entry]));
  }

  private listed(folder: string, module: Module | undefined): Listed[] {
    const own = cachedEntries(folder, module, this.syntax);
    if (own.length > 0 || !module) return own;
    // A part of a monorepo is mostly run from the root, which then has the only cache.
    const root = this.modules.at(this.modules.projectDir);
    const isPart = root && this.modules.linked(root).some((other) => other.folder === folder);
    const shared = isPart ? cachedEntries(root.folder, root, this.syntax) : [];
    return shared.length > 0 ? shared : declaredEntries(module, this.modules);
  }

  private holdersFor(path: string): Map<string, LibrarySources> {
    const classPath = this.classPath(path);
    let holders = this.known.holders.get(classPath);
    if (!holders) {
      holders = new Map();
      for (const library of classPath.libraries.filter(({ kind }) => kind !== 'folder').reverse()) {
        const contents = this.contentsOf(library);
        for (const entry of contents.entries) holders.set(entry, contents);
      }
      this.known.holders.set(classPath, holders);
    }
    return holders;
  }

  private contentsOf(library: Library): LibrarySources {
    const stamp = stampOf(library.path);
    const known = this.known.contents.get(library.path);
    const contents = known?.stamp === stamp ? known.contents : new LibrarySources(library);
    this.known.contents.set(library.path, { stamp, contents });
    return contents;
  }
}
