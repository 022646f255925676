import { readFileSync, statSync } from 'node:fs';
import { codeOf } from 'replwright/plugin';

const OUT_OF_REACH = ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG'];

/** Undefined for what is missing or forbidden. Any other fault may pass, so no answer must rest on it. */
export function ifInReach<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (OUT_OF_REACH.includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Empty for what is out of reach, and for a pipe or a device, to which a cloned link could lead. */
export const bytesIn = (path: string): Buffer =>
  ifInReach(() => (statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined)) ??
  Buffer.alloc(0);

export const textIn = (path: string): string => new TextDecoder().decode(bytesIn(path));
