import { extname, relative, sep } from 'node:path';
import { isInside, pacer } from 'replwright/plugin';
import type { ProjectAnalysis } from 'replwright/services';

const MAX_FILES = 600;
const SAMPLE = 40;

export interface SourceFile {
  /** From its source folder, with forward slashes. */
  path: string;
  namespace: string | undefined;
  /** Whether it lies where `require` looks for that namespace. */
  inPlace: boolean;
}

export interface SourceFolder {
  folder: string;
  /** The first of them, when there are too many. */
  files: SourceFile[];
  total: number;
}

const isSource = (path: string): boolean => /\.(clj[scd]?|bb)$/.test(path);

function describe(folder: string, path: string, project: ProjectAnalysis): SourceFile {
  const inside = relative(folder, path).replaceAll(sep, '/');
  const namespace = project.file(path)?.namespaces.find(({ form }) => form)?.name;
  const expected = `${namespace?.replaceAll('-', '_').replaceAll('.', '/')}${extname(path)}`;
  return { path: inside, namespace, inPlace: inside === expected };
}

/** The source under `within` in each folder that has some. A file under two folders counts for the inner one. */
export async function sourceFolders(
  folders: string[],
  project: ProjectAnalysis,
  { within, limit = MAX_FILES }: { within?: string; limit?: number },
): Promise<SourceFolder[]> {
  const paths = project.paths.filter((path) => isSource(path) && (!within || isInside(within, path)));
  const groups = folders.flatMap((folder) => {
    const inner = folders.filter((other) => other.startsWith(folder + sep));
    const own = paths.filter(
      (path) => path.startsWith(folder + sep) && !inner.some((other) => path.startsWith(other + sep)),
    );
    return own.length > 0 ? { folder, own } : [];
  });
  // When there are too many, each folder shows a sample, and `path` shows more.
  const isCut = groups.reduce((sum, { own }) => sum + own.length, 0) > limit;
  const share = isCut && groups.length > 1 ? Math.min(limit, SAMPLE) : limit;
  const pause = pacer();
  const sources: SourceFolder[] = [];
  for (const { folder, own } of groups) {
    const files: SourceFile[] = [];
    for (const path of own.slice(0, share)) {
      files.push(describe(folder, path, project));
      await pause();
    }
    sources.push({ folder, files, total: own.length });
  }
  return sources;
}
