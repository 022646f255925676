import { resolve } from 'node:path';
import { type CallContext, listed } from 'replwright/plugin';
import type { ClassPath, ClassPathOrigin, Library } from 'replwright/services';
import { probe } from '../probe.js';

export interface KnownLibraries {
  /** Where they were found, in words. */
  source: string;
  libraries: Library[];
  /** Why they may be the wrong ones. */
  doubts: string[];
  /** Those, and why some may be missing. */
  notes: string[];
}

/** The root module's class path. Where that has no cache, as in a monorepo, those of all the modules. */
async function offline(root: string, { use, signal }: CallContext): Promise<ClassPath> {
  const analysis = use('analysis');
  const own = analysis.libraries.classPath(root);
  if (own.origins.some(({ cache }) => cache)) return own;
  const modules = analysis.modules.among((await analysis.project({ signal })).paths);
  const all = modules.map(({ folder }) => analysis.libraries.classPath(folder));
  const origins = new Map(all.flatMap((one) => one.origins).map((one) => [one.buildFile, one]));
  const [libraries = [], otherVersions = []] = (['libraries', 'otherVersions'] as const).map((key) =>
    all.flatMap((one) => one[key]),
  );
  return { ...own, libraries, otherVersions, origins: [...origins.values()] };
}

/** The live REPL's class path, or else what the build tools have cached. No build tool is run. */
export async function classPath(context: CallContext): Promise<KnownLibraries> {
  const workspace = context.use('workspace');
  const root = workspace.resolve('.');
  const live = await probe(context, 'class-path');
  if (live && 'repl' in live && live.answer) {
    const directory = (await live.repl.directory()) ?? root;
    const entries = live.answer.map((entry) => live.repl.localPath(resolve(directory, entry)));
    return {
      source: live.repl.name,
      libraries: context.use('analysis').libraries.among(entries, [root, live.repl.localPath(directory)]),
      doubts: [],
      notes: [],
    };
  }
  const problems = live && 'problem' in live ? [live.problem] : [];
  const { libraries, otherVersions, origins, commands } = await offline(root, context);
  if (origins.length === 0) {
    const cures = commands.map((command) => `, or run \`${command}\` once`);
    const message = `The class path is not known. Start the project's REPL${cures.join('')}.`;
    throw new Error([message, ...problems].join(' '));
  }
  const caveat = ({ cache, buildFile, command, stale, unfetched = [] }: ClassPathOrigin) => {
    const file = workspace.display(buildFile);
    if (stale) return `${file} is newer than its cache. If its libraries changed, run \`${command}\`.`;
    const cure = command ? `start the REPL, or run \`${command}\` once` : 'start the REPL';
    const lacking =
      unfetched.length > 0 ? ` That also fetches what this machine lacks: ${listed(unfetched)}.` : '';
    return cache
      ? []
      : `Only the libraries that ${file} itself names are known. For theirs, ${cure}.${lacking}`;
  };
  return {
    source: origins.map(({ cache, buildFile }) => workspace.display(cache ?? buildFile)).join(' and '),
    // Modules and aliases may each have their own version of a library, and any of them may be meant.
    libraries: [...new Map([...libraries, ...otherVersions].map((one) => [one.path, one])).values()],
    doubts: [...problems, ...origins.filter(({ stale }) => stale).flatMap(caveat)],
    notes: [...problems, ...origins.flatMap(caveat)],
  };
}
