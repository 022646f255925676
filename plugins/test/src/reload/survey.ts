import { existsSync, realpathSync } from 'node:fs';
import { extname, join, relative } from 'node:path';
import { isInside } from 'replwright/plugin';
import type { ProjectAnalysis } from 'replwright/services';
import type { Errand } from '../errand.js';
import { Graph } from './order.js';
import { resourceOf, type Unit, unitsOf } from './units.js';

/** What the REPL knows of a namespace. */
interface ReplState {
  /** Where its class path has the resource. */
  url: string | null;
  loaded: boolean;
  /** Of the text that we last loaded. Empty while a load is owed, and null when nothing is recorded. */
  loadedHash: string | null;
  loadedModified: number | null;
  /** Whether something else has loaded it since we did. */
  loadedElsewhere: boolean;
  noReload: boolean;
  /** Whether its tests last failed, or a change may have affected it since. */
  untested: boolean | null;
}

export type Loadable = Unit & ReplState & { url: string; changed: boolean };

/** The files, set against what one REPL has loaded. */
export interface Survey {
  project: ProjectAnalysis;
  /** The units that the REPL can load. */
  graph: Graph<Loadable>;
  /** Those that its class path lacks, or has another file for. */
  outside: (Unit & ReplState)[];
  /** Those whose path does not fit their namespace. */
  misplaced: Unit[];
  /** The namespaces whose files are gone. */
  vanished: string[];
  /** The class path's folders on this machine. */
  folders: string[];
  /** When the REPL started, by our clock. */
  started: number;
}

/** Git dependencies are folders too, and never change. */
const isLibrary = (folder: string) => /[\\/]\.gitlibs[\\/]/.test(folder);

/** The project's files, and those of class path folders that lie outside it or are ignored. */
async function sourcePaths({ use, signal, connection }: Errand, project: ProjectAnalysis, folders: string[]) {
  const files = use('project-files');
  const paths = new Set(project.paths);
  for (const folder of folders) {
    if (project.paths.some((path) => isInside(folder, path))) continue;
    for (const { path, kind } of await files.walk(folder, { signal })) if (kind === 'file') paths.add(path);
  }
  return connection.dialect.extensions.flatMap((extension) =>
    [...paths].filter((path) => extname(path) === extension),
  );
}

function hasChanged({ hash, modified }: Unit, state: ReplState, started: number): boolean {
  if (state.loadedHash === null) return modified > started;
  // An editor may have loaded an edit that has been taken back since.
  return (
    state.loadedHash !== hash || (state.loadedElsewhere && state.loadedModified !== Math.floor(modified))
  );
}

export async function survey(errand: Errand): Promise<Survey> {
  const { use, connection, signal, progress, projectDir } = errand;
  const environment = await errand.call<{ uptime: number; folders: string[] }>('reload/environment');
  // The REPL's own clock may differ from ours.
  const started = Date.now() - environment.uptime;
  const folders = environment.folders
    .map((folder) => connection.localPath(folder))
    .filter((folder) => existsSync(folder) && !isLibrary(folder));
  const project = await use('analysis').project({ signal, progress, folders });
  const context = { project, projectDir, folders, syntax: use('syntax'), platform: connection.dialect };
  const found = unitsOf(await sourcePaths(errand, project, folders), context);
  // A single file may be ignored, such as a developer's own settings.
  const names = new Set(found.map(({ ns }) => ns));
  const unlisted = [...new Set(found.flatMap(({ requires }) => requires))]
    .filter((ns) => !names.has(ns))
    .flatMap((ns) => connection.dialect.extensions.map((extension) => resourceOf(ns, extension)))
    .flatMap((resource) => folders.map((folder) => join(folder, resource)))
    .filter(existsSync);
  const all = [...found, ...unitsOf(unlisted, context)];
  const placed = all.filter(({ root }) => root);
  const { states, vanished } = await errand.call<{ states: ReplState[]; vanished: string[] }>(
    'reload/survey',
    placed.map(({ ns, resource }) => ({ ns, resource })),
  );
  const required = new Set(all.flatMap(({ requires }) => requires));
  const known = placed
    .map((unit, index) => ({ ...unit, ...(states[index] as ReplState) }))
    // A file whose `ns` form is broken must still be loaded, or its old code would pass the tests.
    .filter(({ implied, loaded, ns, source }) => !implied || loaded || required.has(ns) || source.problem);

  /** A REPL in a container has the project at another path, which `:path-map` need not give. */
  const isOnClassPath = (path: string, url: string) => {
    const local = connection.localPath(url);
    if (local === path) return true;
    if (existsSync(local)) return realpathSync(local) === realpathSync(path);
    return url.replaceAll('\\', '/').endsWith(`/${relative(projectDir, path).replaceAll('\\', '/')}`);
  };
  const loadable = new Map<string, Loadable>();
  for (const { url, ...unit } of known) {
    if (!url || loadable.has(unit.ns) || !isOnClassPath(unit.source.path, url)) continue;
    const changed = hasChanged(unit, { ...unit, url }, started);
    loadable.set(unit.ns, { ...unit, url, changed });
  }
  const graph = new Graph([...loadable.values()]);
  // A REPL may have started after an edit, as one of ours does on first use, and then sees no change.
  const isOurs = connection.origin === 'started' || connection.origin === 'fallback';
  const edited = graph.nodes.filter(({ modified }) => isOurs || modified > errand.openedAt);
  const affected = graph.withDependents(edited.map(({ ns }) => ns));
  for (const unit of graph.nodes) unit.untested ??= affected.has(unit.ns);
  const isOwn = (path: string) => isInside(projectDir, path);
  return {
    project,
    graph,
    outside: known.filter(
      ({ ns, source }) => isOwn(source.path) && !isOwn(loadable.get(ns)?.source.path ?? '/'),
    ),
    misplaced: all.filter(({ root }) => !root),
    vanished,
    folders,
    started,
  };
}
