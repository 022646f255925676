import { basename, dirname, join, relative } from 'node:path';
import { isInside, realPathOf } from 'replwright/plugin';
import type { Syntax } from 'replwright/services';
import { remembered } from '../../remembered.js';
import { type Stamp, stampOf, statOf } from '../stamp.js';
import { BUILD_FILES, readBuild } from './builds.js';
import { asMap, asString, unique } from './data.js';
import { isFolder, pathsIn, readWithin } from './disk.js';
import { isTestPath } from './edn-builds.js';
import { startCommands } from './start.js';
import type { Build, Module, Modules, StartCommand, StartOptions } from './types.js';

const POLYLITH_FOLDERS = ['components', 'bases', 'projects'];

const dependenciesOf = (builds: Build[]) =>
  builds.flatMap((build) => [build, ...build.aliases]).flatMap(({ dependencies }) => dependencies);

/** By the paths of their files. */
export type KnownBuilds = Map<string, { stamp: Stamp; build: Build }>;

export class ModuleIndex implements Modules {
  readonly projectDir: string;

  constructor(
    projectDir: string,
    private readonly syntax: Syntax,
    readonly builds: KnownBuilds = new Map(),
    private readonly seen?: Map<string, Module | undefined>,
  ) {
    this.projectDir = seen ? projectDir : realPathOf(projectDir);
  }

  /** A view that looks at each folder once. */
  now(): ModuleIndex {
    return new ModuleIndex(this.projectDir, this.syntax, this.builds, new Map());
  }

  at(folder: string): Module | undefined {
    return this.seen ? remembered(this.seen, folder, () => this.read(folder)) : this.read(folder);
  }

  private read(folder: string): Module | undefined {
    const builds = this.buildsIn(folder);
    if (builds.length === 0) return undefined;
    const sourceFolders = unique(builds.flatMap((build) => build.sourceFolders));
    const added = builds.flatMap(({ aliases }) => aliases).flatMap((alias) => alias.folders);
    const testFolders = unique([
      ...builds.flatMap((build) => build.testFolders),
      ...added.filter((path) => isTestPath(relative(folder, path))),
    ]);
    const polylith = this.polylithAt(folder);
    const members = [
      ...builds.flatMap((build) => build.subprojects),
      ...(polylith ? POLYLITH_FOLDERS : []).flatMap((name) => pathsIn(join(folder, name))),
    ];
    const local = [
      ...dependenciesOf(builds).flatMap(({ localRoot }) => localRoot ?? []),
      ...this.leiningenRelatives(folder, builds),
    ];
    const others = (folders: string[]) =>
      unique(folders.filter(isFolder).map(realPathOf)).filter((other) => other !== folder);
    return {
      folder,
      builds,
      sourceFolders,
      testFolders,
      extraFolders: unique(added).filter((path) => ![...sourceFolders, ...testFolders].includes(path)),
      localDependencies: others(local),
      members: others(members),
      polylith,
    };
  }

  of(path: string): Module | undefined {
    for (const folder of this.foldersAround(path)) {
      const module = this.at(folder);
      if (module) return module;
    }
    return undefined;
  }

  linked(module: Module): Module[] {
    return this.reachedFrom([module.folder]);
  }

  among(paths: readonly string[]): Module[] {
    const folders = paths.filter((path) => BUILD_FILES.has(basename(path))).map((path) => dirname(path));
    return this.reachedFrom([this.projectDir, ...folders]);
  }

  startCommands(module: Module, options: StartOptions = {}): StartCommand[] {
    const inside = this.linked(module).filter(({ folder }) => isInside(module.folder, folder));
    return startCommands(module, inside.slice(1), options);
  }

  private reachedFrom(start: string[]): Module[] {
    const folders = new Set(start);
    const found: Module[] = [];
    for (const folder of folders) {
      const module = this.at(folder);
      if (!module) continue;
      found.push(module);
      for (const other of [...module.members, ...module.localDependencies]) folders.add(other);
    }
    return found;
  }

  /** A path and the folders above it, up to the project's. */
  private *foldersAround(path: string): Generator<string> {
    for (let folder = path; ; folder = dirname(folder)) {
      yield folder;
      if (folder === this.projectDir || folder === dirname(folder)) return;
    }
  }

  private buildsIn(folder: string): Build[] {
    return [...BUILD_FILES].flatMap(([name, tool]) => {
      const file = join(folder, name);
      const stamp = stampOf(file);
      if (!stamp) return [];
      const known = this.builds.get(file);
      const build =
        known?.stamp === stamp ? known.build : readBuild(tool, file, this.projectDir, this.syntax);
      this.builds.set(file, { stamp, build });
      // Further down, a project.clj with no `defproject` is the source of a namespace.
      return tool === 'leiningen' && !build.project && folder !== this.projectDir ? [] : build;
    });
  }

  private polylithAt(folder: string): Module['polylith'] {
    const file = join(folder, 'workspace.edn');
    if (!statOf(file)) return undefined;
    try {
      const settings = asMap(this.syntax.readEdn(readWithin([this.projectDir, folder], file)));
      return { defaultProfile: asString(settings['default-profile-name']) ?? 'default' };
    } catch {
      return { defaultProfile: 'default' };
    }
  }

  /** Leiningen names a subproject as it does any library, and a checkout not at all. */
  private leiningenRelatives(folder: string, builds: Build[]): string[] {
    if (!builds.some(({ project }) => project)) return [];
    const named = new Set(dependenciesOf(builds).map(({ name }) => name));
    const siblings = [...this.foldersAround(folder)]
      .flatMap((parent) => this.buildsIn(parent))
      .flatMap(({ subprojects }) => subprojects)
      .filter((other) => this.buildsIn(other).some(({ project }) => project && named.has(project.name)));
    return [...siblings, ...pathsIn(join(folder, 'checkouts'))];
  }
}
