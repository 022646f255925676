import { reversed, type Swap, sameContent } from '../disk/swap.js';

const MAX_WRITES = 50;
const MAX_BYTES = 64 * 1024 * 1024;

const bytesOf = (writes: Swap[][]) =>
  writes.flat().reduce((sum, { from, to }) => sum + (from?.length ?? 0) + (to?.length ?? 0), 0);

export const changedSince = (path: string): Error =>
  new Error(`${path} has changed since that write, so nothing was undone. Read it and edit it instead.`);

/** One client's last writes, for undo. */
export class History {
  private writes: Swap[][] = [];

  add(swaps: Swap[]): void {
    this.writes.push(swaps);
    while (this.writes.length > MAX_WRITES || (this.writes.length > 1 && bytesOf(this.writes) > MAX_BYTES)) {
      this.writes.shift();
    }
  }

  /** The swaps that take back the last `count` writes, and what to call once they have landed. */
  rewind(count: number): { swaps: Swap[]; forget(): void } {
    if (!Number.isInteger(count) || count < 1) throw new Error('The count to undo must be 1 or more.');
    const known = this.writes.length;
    if (count > known) {
      throw new Error(
        known === 0
          ? 'There is no write to undo: only those since this client connected can be, and each `replwright call` connects anew.'
          : `Only ${known} can be undone. Ask for fewer.`,
      );
    }
    const taken = this.writes.slice(-count);
    const net = new Map<string, Swap>();
    for (const swap of taken.flat()) {
      const earlier = net.get(swap.path);
      if (earlier && !sameContent(earlier.to, swap.from)) throw changedSince(swap.path);
      net.set(
        swap.path,
        earlier
          ? {
              ...swap,
              from: earlier.from,
              mode: earlier.mode ?? swap.mode,
              folder: earlier.folder ?? swap.folder,
            }
          : swap,
      );
    }
    const forget = () => {
      this.writes = this.writes.filter((write) => !taken.includes(write));
    };
    return {
      swaps: [...net.values()]
        .filter(({ from, to }) => from || to)
        .map(reversed)
        .reverse(),
      forget,
    };
  }
}
