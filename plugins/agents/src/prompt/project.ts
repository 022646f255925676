import { existsSync } from 'node:fs';
import { type CommandHost, realPathOf } from 'replwright/plugin';

export const USUAL_PORT = 7888;

export type Project = Awaited<ReturnType<CommandHost['open']>>;

export interface ProjectFlags {
  dir?: string;
  port?: number;
  configProfile?: string;
}

interface FoundRepl {
  dir?: string;
  host?: unknown;
  port?: number;
  /** Whether the config names it already. */
  named?: boolean;
}

/** A REPL on another machine has a directory that this one lacks. */
const ifHere = (directory: string | undefined) =>
  directory && existsSync(directory) ? directory : undefined;

/** What to open in the place of `project`, when its config names a REPL elsewhere or names none. */
async function otherRepl(host: CommandHost, project: Project): Promise<FoundRepl> {
  const repl = project.tryUse('repl');
  if (!repl) return {};
  try {
    const found = await repl.find();
    if (found)
      return found.origin === 'named'
        ? { dir: await found.directory(), host: found.host, port: found.port, named: true }
        : {};
  } catch {
    // A port is named and dead. The first evaluation says so, and work without a REPL still goes on.
    return {};
  }
  const { host: machine, ownRepl } = repl.settings();
  if (ownRepl) return {};
  const dir = await host.locateProject({ host: machine, port: USUAL_PORT });
  return dir ? { dir, host: machine, port: USUAL_PORT } : {};
}

/** Opens the project with its REPL: `port`, else what the project names, else one on the usual port. */
export async function openProject(
  host: CommandHost,
  { dir, port, configProfile }: ProjectFlags,
): Promise<Project> {
  const profile = configProfile === undefined ? {} : { 'config-profile': configProfile };
  const open = (projectDir: string | undefined, settings = {}) =>
    host.open({ projectDir, settings: { ...profile, ...settings } });
  if (port !== undefined) return open(dir ?? ifHere(await host.locateProject({ port })), { port });
  const here = await open(dir);
  const other = await otherRepl(host, here);
  const projectDir = realPathOf(dir ?? ifHere(other.dir) ?? here.projectDir);
  if (!other.port || (other.named && projectDir === here.projectDir)) return here;
  await here.close();
  return open(projectDir, { host: other.host, port: other.port });
}
