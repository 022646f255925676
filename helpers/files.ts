import { randomBytes } from 'node:crypto';
import {
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fsync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
  writeFile,
  writeFileSync,
} from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { codeOf } from './text.js';

/** Whether `path` is `folder` or lies under it. Both are absolute; links are not followed. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The real path of `path`, or of its nearest existing parent with the rest appended. Links to nothing are followed too. */
export function realPathOf(path: string): string {
  const absolute = resolve(path);
  try {
    return realpathSync.native(absolute);
  } catch (error) {
    const parent = dirname(absolute);
    if (parent === absolute || !['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')) throw error;
    const folder = realPathOf(parent);
    const here = join(folder, basename(absolute));
    const dangling =
      codeOf(error) === 'ENOENT' && lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink();
    return dangling ? realPathOf(resolve(folder, readlinkSync(here))) : here;
  }
}

/** New content, flushed to disk beside the file that it is to replace. */
export interface StagedFile {
  /** Where the content waits. */
  path: string;
  commit(): Promise<void>;
  discard(): Promise<void>;
}

const WRITE_THROUGH = constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL | constants.O_SYNC;

function takeOver(file: number, { uid, gid, mode }: Stats): void {
  try {
    fchownSync(file, uid, gid);
  } catch {
    // Only root may give a file away. For anyone else the new file is theirs, as with any editor.
  }
  fchmodSync(file, mode & 0o7777);
}

/**
 * The first half of an atomic write. The target's mode and owner carry over; `mode` is for a new file.
 * With `flush` as `later`, the content goes as far as the drive, and the caller flushes the drive's cache.
 */
export async function stageFile(
  target: string,
  data: string | Uint8Array,
  mode = 0o666,
  path = join(dirname(target), `.replwright-${randomBytes(6).toString('hex')}.tmp`),
  flush: 'now' | 'later' = 'now',
): Promise<StagedFile> {
  const discard = () => rm(path, { force: true });
  // Only what waits for the drive is asynchronous, as a turn in the thread pool takes longer than the rest.
  const old = existsSync(target) ? statSync(target) : undefined;
  const file = openSync(path, flush === 'now' ? 'wx' : WRITE_THROUGH, old ? 0o600 : mode);
  try {
    if (flush === 'now') writeFileSync(file, data);
    else await promisify(writeFile)(file, data);
    if (old) takeOver(file, old);
    if (flush === 'now') await promisify(fsync)(file);
  } catch (error) {
    await discard();
    throw error;
  } finally {
    closeSync(file);
  }
  return { path, commit: () => rename(path, target), discard };
}

/**
 * Writes a file of the plugin's own, with its folders, so that a kill leaves the old content or the new.
 * The user's files go through the `workspace` service instead.
 */
export async function writeAtomic(path: string, data: string | Uint8Array, mode?: number): Promise<void> {
  const target = realPathOf(path);
  await mkdir(dirname(target), { recursive: true });
  const staged = await stageFile(target, data, mode);
  await staged.commit().catch(async (error: unknown) => {
    await staged.discard();
    throw error;
  });
}
