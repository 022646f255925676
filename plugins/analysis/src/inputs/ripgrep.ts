import { execFile } from 'node:child_process';
import { ripgrepPath } from 'replwright/plugin';

const SOURCE = ['--type-add', 'source:*.{clj,cljs,cljc,cljd,bb,lpy,edn}', '--type=source'];
const FILES = ['--hidden', '--glob=!.git', '--no-ignore-dot', '--no-require-git', ...SOURCE];
const SEARCH = ['--no-config', '--files-without-match', '--null', '--text', '--encoding=none'];

/**
 * The source files under some folders that ripgrep has read, and that do not match a pattern. Where its idea
 * of the project's files differs from ours, or it fails, fewer files are ruled out, and none wrongly.
 */
export async function filesWithout(
  folders: readonly string[],
  pattern: string,
  signal: AbortSignal | undefined,
): Promise<ReadonlySet<string>> {
  const args = [...SEARCH, ...FILES, `--regexp=${pattern}`, '--', ...folders];
  const output = await ripgrepPath()
    .then(
      (rgPath) =>
        new Promise<string>((resolve) => {
          const options = { signal, maxBuffer: Infinity, windowsHide: true };
          execFile(rgPath, args, options, (_, stdout) => resolve(stdout));
        }),
    )
    .catch(() => '');
  signal?.throwIfAborted();
  return new Set(output.split('\0').slice(0, -1));
}
