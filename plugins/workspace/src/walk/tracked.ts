import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bytesIn } from './git-files.js';

const STAT_BYTES = 40;
const EXTENDED = 0x40;

/** The paths in an index, as gitformat-index describes it: sorted, and here with one character for each byte. */
function entriesIn(index: Buffer, hashLength: number): { paths: string[]; end: number } {
  if (index.length < 12 || index.toString('latin1', 0, 4) !== 'DIRC') return { paths: [], end: index.length };
  const compressed = index.readUInt32BE(4) === 4;
  const text = index.toString('latin1');
  const paths: string[] = [];
  let entry = 12;
  for (let left = index.readUInt32BE(8); left > 0; left--) {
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
  return { paths, end: entry };
}

/** The bits that are set in one of git's EWAH bitmaps: runs of equal words, each followed by some literal ones. */
function* bitsIn(bitmap: Buffer): Generator<number> {
  const words = bitmap.readUInt32BE(4);
  const wordAt = (index: number) => bitmap.readBigUInt64BE(8 + 8 * index);
  for (let index = 0, bit = 0; index < words; ) {
    const marker = wordAt(index++);
    const runEnd = bit + 64 * Number((marker >> 1n) & 0xffffffffn);
    while (marker & 1n && bit < runEnd) yield bit++;
    bit = runEnd;
    for (let literals = Number(marker >> 33n); literals > 0; literals--, index++)
      for (let place = 0n; place < 64n; place++, bit++) if ((wordAt(index) >> place) & 1n) yield bit;
  }
}

/** A split index holds only what differs from a shared one, which its `link` extension names. */
function pathsIn(indexFile: string, hashLength: number): string[] {
  const index = bytesIn(indexFile);
  const { paths, end } = entriesIn(index, hashLength);
  for (let at = end; at + 8 < index.length - hashLength; at += 8 + index.readUInt32BE(at + 4)) {
    if (index.toString('latin1', at, at + 4) !== 'link') continue;
    const link = index.subarray(at + 8, at + 8 + index.readUInt32BE(at + 4));
    const shared = bytesIn(join(dirname(indexFile), `sharedindex.${link.toString('hex', 0, hashLength)}`));
    const deleted = new Set(link.length > hashLength ? bitsIn(link.subarray(hashLength)) : []);
    return [
      ...entriesIn(shared, hashLength).paths.filter((_, place) => !deleted.has(place)),
      ...paths,
    ].sort();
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
    if (stamp !== last.stamp) last = { stamp, paths: pathsIn(indexFile, hashLength) };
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
