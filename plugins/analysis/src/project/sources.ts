import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { codeOf } from 'replwright/plugin';
import type { Syntax } from 'replwright/services';
import { settledStamp } from '../files/stamp.js';
import { statOf } from '../modules/disk.js';
import { Recent } from './recent.js';

const MB = 1024 * 1024;
/** A walk of dense code takes many times its text (16 MB exhausts a heap of 1 GB), and to run out of memory ends the server. */
const AFFORDABLE = getHeapStatistics().heap_size_limit / 200;

/** How much text is kept between calls. The store's limits are multiples of it. */
export const KEPT_SIZE = 8 * MB;

/** The text of a file, in the project or in a library. */
export interface Source {
  path: string;
  text: string;
  utf8: boolean;
  /** For a library's file: a file of the project whose class path has it. */
  neededBy?: string;
}

/** Why a source file is left out. Undefined for a file that is none. */
export type Absent = string | undefined;

/** As the workspace gives it: a file whose lines all end in CR has LF in their place. */
const withLf = (text: string) => (text.includes('\n') ? text : text.replaceAll('\r', '\n'));

function read(path: string, size: number, syntax: Syntax): Source | Absent {
  const isCode = !['', '.edn'].includes(extname(path));
  if (size > (isCode ? 16 : 1) * MB) return isCode ? 'it passes the limit of 16 MB' : undefined;
  if (size > AFFORDABLE)
    return 'it needs more memory than Node has: raise --max-old-space-size in NODE_OPTIONS';
  try {
    const bytes = readFileSync(path);
    const utf8 = isUtf8(bytes);
    // A file that cannot be edited is still read, so that a rename sees the uses in it.
    const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
    const text = utf8 ? bytes.toString().replace(/^\ufeff/, '') : new TextDecoder(encoding).decode(bytes);
    return syntax.isClojure(path, text) ? { path, text: withLf(text), utf8 } : undefined;
  } catch (error) {
    const code = codeOf(error);
    if (!code) throw error;
    return code !== 'ENOENT' && syntax.isClojure(path) ? `it cannot be read (${code})` : undefined;
  }
}

/** The texts on disk, each read again when anyone changes it. */
export class Sources {
  private readonly known = new Recent<string, { stamp: number; source: Source | Absent }>(KEPT_SIZE);

  constructor(private readonly syntax: Syntax) {}

  current(path: string): Source | Absent {
    const stats = statOf(path);
    if (!stats?.isFile()) {
      this.known.delete(path);
      return undefined;
    }
    const stamp = settledStamp(stats);
    const old = this.known.get(path);
    const fresh = old?.stamp === stamp ? old.source : read(path, stats.size, this.syntax);
    const same =
      typeof fresh === 'object' &&
      typeof old?.source === 'object' &&
      old.source.text === fresh.text &&
      old.source.utf8 === fresh.utf8;
    const source = same ? old.source : fresh;
    this.known.set(path, { stamp, source }, typeof source === 'object' ? source.text.length : 0);
    return source;
  }
}
