import { structuredPatch } from 'diff';
import { sharedEnds } from 'replwright/plugin';
import { diffLineAt } from './splices.js';

export const CONTEXT = 3;
/** Past this many changed lines, finding the smallest diff would take quadratic time. */
const MAX_EDITS = 1000;

/** The changed lines of both texts with their context, and the number of lines above them. */
function changedParts(before: string, after: string): { old: string; fresh: string; skipped: number } {
  const { head, tail } = sharedEnds(before, after);
  let start = head + 1;
  let end = before.length - tail;
  for (let line = 0; line <= CONTEXT; line++) {
    start = start < 2 ? 0 : before.lastIndexOf('\n', start - 2) + 1;
    end = before.indexOf('\n', end) + 1 || before.length;
  }
  return {
    old: before.slice(start, end),
    fresh: after.slice(start, end + after.length - before.length),
    skipped: diffLineAt(before, start) - 1,
  };
}

function wholesale(old: string, fresh: string) {
  const side = (text: string, sign: string) => {
    const lines = text.split('\n').map((line) => sign + line);
    const ended = lines.at(-1) === sign;
    return {
      count: lines.length - Number(ended),
      lines: ended ? lines.slice(0, -1) : [...lines, '\\ No newline at end of file'],
    };
  };
  const [gone, come] = [side(old, '-'), side(fresh, '+')];
  return {
    oldStart: 1,
    oldLines: gone.count,
    newStart: 1,
    newLines: come.count,
    lines: gone.lines.concat(come.lines),
  };
}

export function diffHeading(oldName: string | undefined, name: string | undefined): string {
  const label = (side: string, path?: string) => (path ? `${side}/${path.replace(/^\//, '')}` : '/dev/null');
  return `--- ${label('a', oldName)}\n+++ ${label('b', name)}\n`;
}

/** A unified diff. An undefined text is a file that does not exist. */
export function unifiedDiff(
  name: string,
  before: string | undefined,
  after: string | undefined,
  oldName = name,
): string {
  if (before === after) return oldName === name ? '' : `rename from ${oldName}\nrename to ${name}\n`;
  const { old, fresh, skipped } = changedParts(before ?? '', after ?? '');
  const patch =
    old &&
    fresh &&
    structuredPatch('', '', old, fresh, '', '', { context: CONTEXT, maxEditLength: MAX_EDITS });
  const span = (start: number, count: number) => `${start + skipped - (count === 0 ? 1 : 0)},${count}`;
  const hunks = (patch ? patch.hunks : old || fresh ? [wholesale(old, fresh)] : []).map(
    (hunk) =>
      `@@ -${span(hunk.oldStart, hunk.oldLines)} +${span(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join('\n')}\n`,
  );
  return (
    diffHeading(before === undefined ? undefined : oldName, after === undefined ? undefined : name) +
    hunks.join('')
  );
}
