import { statSync } from 'node:fs';
import { bytesIn } from './git-files.js';

const STAT_BYTES = 40;
const EXTENDED = 0x40;

/** The paths in an index, as gitformat-index describes it: sorted, and here with one character for each byte. */
function pathsIn(index: Buffer, hashLength: number): string[] {
  if (index.length < 12 || index.toString('latin1', 0, 4) !== 'DIRC') return [];
  const compressed = index.readUInt32BE(4) === 4;
  const text = index.toString('latin1');
  const paths: string[] = [];
  for (let left = index.readUInt32BE(8), entry = 12; left > 0; left--) {
    const flags = entry + STAT_BYTES + hashLength;
    let start = flags + (text.charCodeAt(flags) & EXTENDED ? 4 : 2);
    let shared = '';
    if (compressed) {
      let dropped = text.charCodeAt(start) & 0x7f;
      while (text.charCodeAt(start++) & 0x80)
        dropped = ((dropped + 1) << 7) | (text.charCodeAt(start) & 0x7f);
      const last = paths.at(-1) ?? '';
      shared = last.slice(0, last.length - dropped);
    }
    const end = text.indexOf('\0', start);
    if (end < 0) break;
    paths.push(shared + text.slice(start, end));
    entry = compressed ? end + 1 : entry + ((end - entry + 8) & ~7);
  }
  return paths;
}

/** Git never writes an index in place, so this tells each from the next. */
export function indexStamp(indexFile: string): string {
  const stats = statSync(indexFile, { throwIfNoEntry: false });
  return [indexFile, stats?.ino, stats?.size, stats?.mtimeMs].join();
}

let last = { stamp: '', paths: [] as string[] };

/** Tells whether git tracks a file, or anything in a folder, whose path ends in a slash. */
export function trackedBy(indexFile: string, hashLength: number): (path: string) => boolean {
  let paths: string[] | undefined;
  const load = () => {
    const stamp = indexStamp(indexFile);
    if (stamp !== last.stamp) last = { stamp, paths: pathsIn(bytesIn(indexFile), hashLength) };
    return last.paths;
  };
  return (path) => {
    paths ??= load();
    const wanted = Buffer.from(path).toString('latin1');
    let low = 0;
    for (let high = paths.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((paths[middle] as string) < wanted) low = middle + 1;
      else high = middle;
    }
    return path.endsWith('/') ? (paths[low]?.startsWith(wanted) ?? false) : paths[low] === wanted;
  };
}
