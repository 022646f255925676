import { diffChars } from 'diff';
import { spliced } from 'replwright/plugin';
import type { Splice, Syntax } from 'replwright/services';
import type { PastRepair } from './past-repairs.js';

const DIFF_MS = 1000;

/** The text as the editor's own steps make it, without the hook's last `count` repairs. */
export interface Unrepaired {
  text: string;
  count: number;
  /** Where those repairs are in the text that was given. */
  offsets: number[];
}

/** Undefined when the texts are too far apart to tell in time. */
export function splicesBetween(from: string, to: string): Splice[] | undefined {
  let at = 0;
  return diffChars(from, to, { timeout: DIFF_MS })?.flatMap(({ value, added, removed }) => {
    const start = at;
    if (!added) at += value.length;
    return added || removed ? { start, end: at, text: added ? value : '' } : [];
  });
}

/** The splices that undo a repair in a later text. Undefined once an edit has written over that repair. */
function undoing({ written, repaired }: PastRepair, now: string): Splice[] | undefined {
  const [undo, since] = [splicesBetween(repaired, written), splicesBetween(repaired, now)];
  if (!undo || !since) return undefined;
  if (undo.some(({ start, end }) => since.some((edit) => edit.start < end && start < edit.end)))
    return undefined;
  return undo.map(({ start, end, text }) => {
    const shift = since
      .filter((edit) => edit.end <= start)
      .reduce((sum, edit) => sum + edit.text.length - (edit.end - edit.start), 0);
    return { start: start + shift, end: end + shift, text };
  });
}

/** An editor may open a form in one step and close it in the next. The repair between them is then the fault. */
export function withoutRepairs(text: string, past: PastRepair[], syntax: Syntax): Unrepaired | undefined {
  const splices: Splice[] = [];
  for (const [index, repair] of past.entries()) {
    const undo = undoing(repair, text);
    if (!undo) return undefined;
    splices.push(...undo);
    const candidate = spliced(text, splices);
    if (syntax.parse(candidate).problems.length === 0)
      return { text: candidate, count: index + 1, offsets: splices.map(({ start }) => start) };
  }
  return undefined;
}
