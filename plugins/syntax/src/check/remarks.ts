import { pacedFlatMap } from 'replwright/plugin';
import type { WriteStep, WrittenFile } from 'replwright/services';
import { isClojure } from '../dialect.js';
import { displayed } from '../displayed.js';
import type { Problem } from '../service.js';
import { check, checkChange } from './index.js';

/** What a write may be let through with starts so. */
const SUSPECT = /#["?]|#inst|#uuid/;
const SHOWN = 3;

function newFaults({ path, before = '', after, movedFrom, splices }: WrittenFile): Problem[] {
  // An edit inside a literal does not hold its start, so the lines around each edit are looked at.
  const around = (start: number, end: number) => before.slice(Math.max(0, start - 200), end);
  const written =
    splices && !movedFrom ? splices.map(({ start, end, text }) => around(start, end) + text) : [after];
  if (!isClojure(path, after) || !written.some((text) => SUSPECT.test(text))) return [];
  const key = (text: string, { offset, message }: Problem) =>
    message + text.slice(offset, offset + 8).split(/[\s)]/, 1);
  const faults = movedFrom ? check(after, path) : checkChange(after, before, path);
  if (faults.length === 0) return [];
  const old = movedFrom ? check(before, movedFrom) : checkChange(before, after, path);
  const known = old.map((fault) => key(before, fault));
  return faults.filter((fault) => fault.kind === 'reader' && !known.includes(key(after, fault)));
}

/** Reports as findings the faults of reading for which a write is not refused. */
export const remarksStep = (projectDir: string): WriteStep => ({
  comment: (files) =>
    pacedFlatMap(files, undefined, (file) =>
      newFaults(file)
        .slice(0, SHOWN)
        .map(
          ({ line, column, message }) =>
            `${displayed(file.path, projectDir)}:${line}:${column}: error: ${message}`,
        ),
    ),
});
