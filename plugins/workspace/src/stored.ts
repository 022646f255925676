import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { codeOf, didYouMean } from 'replwright/plugin';
import type { FileVersion, TextFile } from './service.js';

export const MAX_SIZE = 16 * 1024 * 1024;
const BOM = '\ufeff';

/** What a file has on disk, and its text does not show. */
interface Marks {
  bom: boolean;
  /** Every line ends in a bare CR. */
  cr: boolean;
}

/** A file as it was found on disk. */
export interface Stored extends TextFile, Marks {
  bytes: Buffer;
}

const hashOf = (bytes: Uint8Array): string => createHash('sha1').update(bytes).digest('base64');

export function decode(bytes: Buffer): Marks & { text: string } {
  const all = bytes.toString();
  const bom = all.startsWith(BOM);
  const text = bom ? all.slice(1) : all;
  const cr = !text.includes('\n') && text.includes('\r');
  return { text: cr ? text.replaceAll('\r', '\n') : text, bom, cr };
}

type Content = Pick<Stored, 'bytes' | 'text' | 'bom' | 'cr' | 'utf8'> & { hash: string };

/** Edits come in runs on one file, and comparing its bytes is quicker than decoding and hashing them. */
let lastEncoded: Content | undefined;

export function encode(text: string, { bom, cr }: Marks = { bom: false, cr: false }): Buffer {
  const lines = cr ? text.replaceAll('\n', '\r') : text;
  const bytes = Buffer.from(bom && !text.startsWith(BOM) ? BOM + lines : lines);
  if (!text.startsWith(BOM) && (lines.includes('\n') || !lines.includes('\r')))
    lastEncoded = { bytes, text, bom, cr, utf8: true, hash: hashOf(bytes) };
  return bytes;
}

export const versionOf = (bytes: Buffer, modified: number): FileVersion => ({
  hash: lastEncoded?.bytes === bytes ? lastEncoded.hash : hashOf(bytes),
  modified,
});

function statOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR')
      throw new Error(`${path} lies under a file, not a folder. Check the path.`);
    throw error;
  }
}

/** Undefined when there is no such file. */
export function load(path: string): Stored | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (!stats.isFile()) {
    throw new Error(`${path} is ${stats.isDirectory() ? 'a directory' : 'no regular file'}. Name a file.`);
  }
  if (stats.size > MAX_SIZE) {
    throw new Error(`${path} passes the limit of 16 MB for a file that is parsed or edited. Split it first.`);
  }
  const bytes = readFileSync(path);
  const { hash, ...content } = lastEncoded?.bytes.equals(bytes)
    ? lastEncoded
    : { bytes, ...decode(bytes), utf8: isUtf8(bytes), hash: hashOf(bytes) };
  return { path, ...content, version: { hash, modified: stats.mtimeMs } };
}

export function notFound(path: string): Error {
  let missing = path;
  while (!existsSync(dirname(missing))) missing = dirname(missing);
  const near = didYouMean(basename(missing), readdirSync(dirname(missing)));
  const step = missing === path ? '' : `: there is no folder ${missing}`;
  return new Error(`${path} does not exist${step}.${near || ' Check the path.'}`);
}
