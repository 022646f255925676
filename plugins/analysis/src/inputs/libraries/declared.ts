import { basename, join } from 'node:path';
import { remembered } from '../../remembered.js';
import { pathsIn } from '../modules/disk.js';
import type { Build, BuildDependency, Module, Modules } from '../modules/types.js';
import { statOf } from '../stamp.js';
import { CACHES, type Listed } from './caches.js';
import { gitLibraries, jarOf } from './library.js';

function pathsOf(
  { name, version, sha, localRoot }: BuildDependency,
  build: Build,
  modules: Modules,
): string[] {
  if (localRoot) return localRoot.endsWith('.jar') ? [localRoot] : [];
  if (!sha) return version ? [jarOf(name, version, build.repository)] : [];
  return pathsIn(join(gitLibraries(), 'libs', name))
    .filter((checkout) => basename(checkout).startsWith(sha))
    .flatMap((checkout) => modules.at(checkout)?.sourceFolders ?? []);
}

/** The modules of a monorepo are linked to one another many times over. */
const known = new WeakMap<Module, Listed[]>();

/** The libraries that the build files of a module and of those linked to it name, where this machine has them. */
export const declaredEntries = (module: Module, modules: Modules): Listed[] =>
  modules.linked(module).flatMap((one) => remembered(known, one, () => namedBy(one, modules)));

function namedBy({ builds }: Module, modules: Modules): Listed[] {
  return builds
    .map((build) => ({
      origin: {
        cache: undefined,
        buildFile: build.file,
        command: CACHES.find(({ tool }) => tool === build.tool)?.command ?? '',
        stale: false,
        unfetched: build.dependencies
          .filter((dependency) => !dependency.localRoot && !pathsOf(dependency, build, modules).some(statOf))
          .map(({ name }) => name),
      },
      entries: [build, ...build.aliases.filter(({ replaces }) => !replaces)]
        .flatMap(({ dependencies }) => dependencies)
        .flatMap((dependency) => pathsOf(dependency, build, modules))
        .filter(statOf),
    }))
    .filter(({ entries }) => entries.length > 0);
}
