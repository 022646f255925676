import { isAbsolute, join, relative, sep } from 'node:path';
import { defineTool, withPattern, z } from 'replwright/plugin';
import { filesIn, leftOut, listing, newestFirst, READS, repositoriesIn } from './listing.js';

/** The paths under `root` that fit a glob. One without a slash fits a file's name at any depth. */
export async function fittingGlob(paths: string[], root: string, glob: string): Promise<string[]> {
  const { default: picomatch } = await import('picomatch');
  const negated = glob.startsWith('!');
  const plain = glob.slice(negated ? 1 : 0);
  const inside = (isAbsolute(plain) ? relative(root, plain) : plain).replaceAll(sep, '/');
  const { source } = picomatch.makeRe(inside.includes('/') ? inside : `**/${inside}`, { dot: true });
  const { length } = join(root, sep);
  const names = paths.map((path) => (sep === '/' ? path : path.replaceAll(sep, '/')).slice(length));
  return withPattern(source, (pattern) =>
    paths.filter((_, index) => pattern.test(names[index] ?? '') !== negated),
  );
}

export const globFiles = defineTool({
  name: 'glob_files',
  title: 'Find files',
  description: 'Finds files by a glob such as src/**/*.{clj,cljc}, newest first.',
  schema: z.object({
    pattern: z.string().min(1),
    path: z.string().optional(),
    max_results: z.number().int().min(1).default(1000),
  }),
  annotations: READS,
  async execute({ pattern, path = '.' }, { use, signal }) {
    const workspace = use('workspace');
    const entries = await workspace.walk(path, { signal });
    const fitting = await fittingGlob(filesIn(entries), workspace.resolve(path), pattern);
    return { files: await newestFirst(fitting, signal), repositories: repositoriesIn(entries) };
  },
  format({ files, repositories }, { pattern, path = 'the project', max_results }, { use, replyLimit }) {
    const workspace = use('workspace');
    return files.length > 0
      ? listing(
          files,
          workspace.display,
          { count: max_results, replyLimit },
          'Narrow the pattern, or raise max_results.',
        )
      : `No file in ${path} fits ${pattern}. To search elsewhere, set path.${leftOut(repositories, workspace)}`;
  },
});
