import { type FSWatcher, readFileSync, statfsSync, watch } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { statOf } from '../modules/disk.js';

/** ext4, XFS, Btrfs, ZFS, F2FS, bcachefs, tmpfs and overlay. On a shared or remote one, others write unseen. */
const LOCAL = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x01021994, 0x794c7630,
]);

const limitOf = (name: string) => Number(readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8'));

/**
 * Tells which folders under a root cannot have changed. Only Linux has an event queued by the time that a
 * write returns, so elsewhere no folder is watched, and every one is in doubt.
 */
export class Watchers {
  private readonly watchers = new Map<string, FSWatcher>();
  /** The folders with events since they were last told of. */
  private stirred = new Set<string>();
  /** The folders that may be others now, though their paths are the same. */
  private readonly replaced = new Set<string>();
  private events = 0;
  private rootInode: number | undefined;
  private limits: { watchers: number; events: number } | undefined;

  constructor(private readonly root: string) {}

  /** Give a folder after its parent, whose watcher alone sees it moved. True if it is newly watched. */
  add(folder: string): boolean {
    const { watchers, root } = this;
    if (process.platform !== 'linux' || watchers.has(folder)) return false;
    if (folder !== root && !watchers.has(dirname(folder))) return false;
    try {
      // The user's editor and build tools draw on the same limits.
      this.limits ??= { watchers: limitOf('max_user_watches') / 4, events: limitOf('max_queued_events') / 4 };
      if (watchers.size >= this.limits.watchers || !LOCAL.has(statfsSync(folder).type)) return false;
      if (folder === root) this.rootInode = statOf(root)?.ino;
      const watcher = watch(folder, { persistent: false }, (_, name) => this.note(folder, name ?? ''));
      watchers.set(
        folder,
        watcher.on('error', () => this.replaced.add(folder)),
      );
      this.stirred.add(folder);
      return true;
    } catch {
      // Without a watcher it stays in doubt.
      return false;
    }
  }

  /** Gives a test for the folders that have had no change from the last call of this until now. */
  async quiet(): Promise<(folder: string) => boolean> {
    if (this.watchers.size === 0) return () => false;
    // Only by the second turn is the event loop sure to have polled since this call.
    await nextTurn();
    await nextTurn();
    // A full queue drops events, and Node does not say so.
    if (this.events >= (this.limits?.events ?? 0) || statOf(this.root)?.ino !== this.rootInode) this.close();
    if (this.replaced.size > 0) this.keep((folder) => !this.isReplaced(folder));
    const { stirred } = this;
    this.stirred = new Set();
    this.replaced.clear();
    this.events = 0;
    return (folder) => !stirred.has(folder) && this.watchers.has(folder);
  }

  keep(wanted: (folder: string) => boolean): void {
    for (const [folder, watcher] of this.watchers) {
      if (wanted(folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
  }

  close(): void {
    this.keep(() => false);
  }

  private isReplaced(folder: string): boolean {
    for (let end = folder.length; end >= this.root.length; end = folder.lastIndexOf(sep, end - 1))
      if (this.replaced.has(folder.slice(0, end))) return true;
    return false;
  }

  private note(folder: string, name: string): void {
    this.events++;
    this.stirred.add(folder);
    // An event about a watched folder itself bears that folder's name.
    const subject = folder === this.root && name === basename(folder) ? folder : join(folder, name);
    if (this.watchers.has(subject)) this.replaced.add(subject);
  }
}
