import { statSync } from 'node:fs';
import { sep } from 'node:path';
import type { ToolContext } from 'replwright/plugin';
import type { LintResult } from './format.js';
import { kondoReports, type LintReport } from './kondo.js';

const LINT_HOOK = /(^|[\\/])(\.clj-kondo|clj-kondo\.exports)[\\/].*\.clj\w*$/;
/** clj-kondo passes over the other files in a folder. */
const FOUND_BY_KONDO = /\.clj[cs]?$/;

async function filesIn(root: string, { use, signal }: ToolContext): Promise<string[]> {
  const workspace = use('workspace');
  const syntax = use('syntax');
  if (statSync(root, { throwIfNoEntry: false })?.isFile()) {
    if (syntax.isClojure(root, (await workspace.read(root)).text)) return [root];
    throw new Error(`${root} is not a Clojure file. Name one, or a folder.`);
  }
  const isHook = (path: string) => path.includes('clj-kondo') && LINT_HOOK.test(path.slice(root.length));
  const entries = await workspace.walk(root, { signal });
  return entries
    .filter(({ kind, path }) => kind === 'file' && syntax.isClojure(path) && !isHook(path))
    .map(({ path }) => path);
}

/** clj-kondo knows no .gitignore, so it gets only the entries that hold source, and its report is sifted. */
async function askKondo(
  root: string,
  paths: string[],
  projectDir: string,
  signal: AbortSignal,
): Promise<LintReport[] | undefined> {
  const entryOf = (path: string) => {
    const end = path.indexOf(sep, root.length + 1);
    return end < 0 ? path : path.slice(0, end);
  };
  const entries = new Set(paths.filter((path) => FOUND_BY_KONDO.test(path)).map(entryOf));
  const wanted = new Set(paths);
  const named = paths.filter((path) => /\.bb$/.test(path) || path === root);
  const targets = [...new Set([...entries, ...named])];
  return targets.length > 0
    ? (await kondoReports(targets, projectDir, signal))?.filter(({ path }) => wanted.has(path))
    : undefined;
}

export async function lint(
  { path, unused }: { path: string; unused: boolean },
  projectDir: string,
  context: ToolContext,
): Promise<LintResult> {
  const { use, signal, progress } = context;
  const root = use('workspace').resolve(path);
  const paths = await filesIn(root, context);
  const kondo = await askKondo(root, paths, projectDir, signal);
  const project = await use('analysis').project({ signal, progress });
  const own = await project.findings(
    kondo ? paths.filter((one) => !FOUND_BY_KONDO.test(one) && !one.endsWith('.bb') && one !== root) : paths,
  );
  const reports = [...(kondo ?? []), ...own, ...(unused ? await project.unused(paths) : [])];
  return {
    root,
    files: paths.length,
    withKondo: kondo !== undefined,
    reports: reports.toSorted((a, b) => Number(b.level === 'error') - Number(a.level === 'error')),
    skipped: project.skipped,
  };
}
