import type { Problem, Splice, Syntax, Workspace } from 'replwright/services';
import type { PastRepair, PastRepairs } from './past-repairs.js';
import { splicesBetween, type Unrepaired, withoutRepairs } from './take-back.js';

export interface BrokenFile {
  path: string;
  text: string;
  before: string | undefined;
}

export interface Outcome {
  text: string;
  notes: string[];
  /** Why the delimiters were left as they are. */
  refusal?: Problem | undefined;
}

/** `past` is what to remember, once the new text is written. */
type Decision = Outcome & { past?: PastRepair[] };

const withoutDelimiters = (text: string) => text.replace(/[\s()[\]{}]/g, '');

/** Whether going back would draw a form that starts at the margin into another. */
function joinsForms(repaired: string, unrepaired: string, syntax: Syntax): boolean {
  const atMargin = (text: string) =>
    syntax.parse(text).forms.filter(({ start }) => start === 0 || text[start - 1] === '\n').length;
  return atMargin(unrepaired) < atMargin(repaired);
}

function lineNumbersOf({ offsets }: Unrepaired, text: string, syntax: Syntax): string {
  const lines = new Set(offsets.map((offset) => syntax.parse(text).position(offset).line));
  return `line ${[...lines].join(' and ')}`;
}

function decide({ path, text, before }: BrokenFile, past: PastRepair[], syntax: Syntax): Decision {
  const repair = syntax.repair(text, { path, replaces: before });
  const unrepaired = repair.status === 'balanced' ? undefined : withoutRepairs(text, past, syntax);
  const [latest = { repaired: '' }] = past;
  const rival = repair.status === 'repaired' && repair.text === unrepaired?.text ? undefined : unrepaired;
  const refusal = repair.status === 'refused' ? repair.problem : undefined;
  const notes: string[] = [];
  if (rival) {
    const earlier = `the earlier repair at ${lineNumbersOf(rival, text, syntax)}`;
    if (!joinsForms(repair.status === 'repaired' ? repair.text : text, rival.text, syntax))
      return {
        text: rival.text,
        notes: [`Repaired: took back ${earlier}, as your edits balance without it.`],
        past: past.slice(rival.count),
      };
    const doubt = `If this edit closes a form that an earlier one opened, take back ${earlier}.`;
    if (
      repair.status !== 'repaired' ||
      withoutDelimiters(text) === withoutDelimiters(before ?? latest.repaired)
    )
      return { text, notes: [doubt], refusal };
    notes.push(`Check: ${doubt}`);
  }
  if (repair.status !== 'repaired') return { text, notes, refusal };
  return {
    text: repair.text,
    notes: [`Repaired: ${repair.fixes.join('; ')}.`, ...repair.checks, ...notes],
    past: [{ written: text, repaired: repair.text }, ...past],
  };
}

/** Repairs the delimiters of a file on disk. */
export async function repairFile(
  file: BrokenFile,
  history: PastRepairs,
  syntax: Syntax,
  workspace: () => Promise<Workspace>,
): Promise<Outcome> {
  const decision = decide(file, history.read(), syntax);
  if (!decision.past) return decision;
  const whole: Splice = { start: 0, end: file.text.length, text: decision.text };
  const { diff, files } = await (await workspace()).write([
    {
      path: file.path,
      guard: 'none',
      format: false,
      edit({ text }) {
        if (text !== file.text) throw new Error('It changed while it was checked.');
        return { splices: splicesBetween(text, decision.text) ?? [whole] };
      },
    },
  ]);
  const unkept = await history.write(decision.past).then(
    () => [],
    () => ['Check: this repair could not be recorded, so a later edit cannot take it back.'],
  );
  return { text: files[0]?.after ?? file.text, notes: [diff.trimEnd(), ...decision.notes, ...unkept] };
}
