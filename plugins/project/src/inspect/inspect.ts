import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CallContext, isInside, messageOf, pacer } from 'replwright/plugin';
import type { Module, StartCommand } from 'replwright/services';
import { probe } from '../probe.js';
import { byFirstStep, type SourceFolder, sourceFolders, sourcesOutside } from './namespaces.js';

/** A module with no more namespaces than this has them named in the list of modules. */
const FEW = 6;

export interface ModuleSummary {
  module: Module;
  /** Undefined where it lies outside the allowed directories. */
  files: number | undefined;
  /** Empty when there are many. */
  namespaces: string[];
}

export interface Inspection {
  folder: string;
  repl: { port: number; kind: string; versions: string[] } | { problem: string } | undefined;
  /** The one that holds `folder`. */
  module: Module | undefined;
  commands: StartCommand[];
  others: ModuleSummary[];
  sources: SourceFolder[];
  /** The source that is in no source path and in no other module, by the file or folder in `folder` that holds it. */
  elsewhere: { path: string; files: number }[];
  unread: { folder: string; reason: string }[];
}

async function liveRepl(context: CallContext): Promise<Inspection['repl']> {
  const found = await probe(context, 'versions');
  if (!found || 'problem' in found) return found;
  return { port: found.repl.port, kind: found.repl.kind, versions: found.answer ?? [] };
}

const foldersOf = (module: Module) => [
  ...module.sourceFolders,
  ...module.testFolders,
  ...module.extraFolders,
];

/** Describes a module, or a folder in one, from the build files, which are read and never run. */
export async function inspectProject(path: string | undefined, context: CallContext): Promise<Inspection> {
  const { use, signal } = context;
  const [workspace, analysis] = [use('workspace'), use('analysis')];
  const [root, folder] = [workspace.resolve('.'), workspace.resolve(path ?? '.')];
  if (!existsSync(folder)) throw new Error(`${folder} does not exist. Leave out path to list the modules.`);
  const refusals = new Map<string, string>();
  const allowed = (wanted: string): string[] => {
    try {
      return [workspace.resolve(wanted)];
    } catch (error) {
      refusals.set(wanted, messageOf(error));
      return [];
    }
  };
  const around = analysis.modules.of(folder);
  const module = around && allowed(around.folder).length > 0 ? around : undefined;
  const base = module?.folder ?? folder;
  const named = [...(module ? foldersOf(module) : []), join(base, 'src'), join(base, 'test')];
  const own = [...new Set(named.flatMap(allowed))];
  const unread = [...refusals].map(([refused, reason]) => ({ folder: refused, reason }));

  const linked = module?.folder === folder ? analysis.modules.linked(module) : [];
  const outside = [...own, ...linked.flatMap(foldersOf).flatMap(allowed)].filter(
    (other) => !isInside(root, other) && existsSync(other),
  );
  const project = await analysis.project({ signal, folders: outside });
  const nested = analysis.modules.among(project.paths).filter((other) => isInside(folder, other.folder));
  const others = new Map([...nested, ...linked].map((other) => [other.folder, other]));
  others.delete(base);
  const summarise = async (other: Module): Promise<ModuleSummary> => {
    if (allowed(other.folder).length === 0) return { module: other, files: undefined, namespaces: [] };
    const listed = (limit: number) => sourceFolders([...new Set(foldersOf(other))], project, { limit });
    const files = (await listed(0)).reduce((sum, { total }) => sum + total, 0);
    const few = files <= FEW ? (await listed(FEW)).flatMap((source) => source.files) : [];
    return { module: other, files, namespaces: few.flatMap(({ namespace }) => namespace ?? []) };
  };
  const pause = pacer(signal);
  const summaries: ModuleSummary[] = [];
  for (const other of others.values()) {
    summaries.push(await summarise(other));
    await pause();
  }
  const loose = sourcesOutside(
    [...own, ...[...others.keys()].filter((other) => isInside(folder, other))],
    folder,
    project,
  );
  // Someone who names a folder that is no module's wants to see what is in it.
  const showsLoose = loose.length > 0 && folder !== root && folder !== module?.folder;
  return {
    folder,
    repl: await liveRepl(context),
    module,
    commands: module ? analysis.modules.startCommands(module) : [],
    others: summaries,
    sources: [
      ...(await sourceFolders(own, project, { within: folder === base ? undefined : folder })),
      ...(showsLoose ? await sourceFolders([folder], project, { among: loose }) : []),
    ],
    elsewhere: showsLoose ? [] : byFirstStep(folder, loose),
    unread,
  };
}
