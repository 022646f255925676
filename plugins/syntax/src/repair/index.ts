import { spliced } from 'replwright/plugin';
import type { Range, Splice } from 'replwright/services';
import { conflictIn } from '../check/conflict.js';
import { Provenance } from '../hanging/provenance.js';
import { withoutBareCr } from '../lines.js';
import { parseCached } from '../parse/cache.js';
import { MAX_PROBLEMS } from '../parse/parser.js';
import type { Problem, Repair, RepairContext, RepairJudge, Tree } from '../service.js';
import { judgeFor } from './context.js';
import { COST } from './costs.js';
import { isUnindented, unfinished } from './doubts.js';
import { isBalanced, pieces } from './pieces.js';
import { checksOf, linesWith } from './rivals.js';
import { type Fix, type Outcome, Search } from './search.js';
import { tokenize } from './tokens.js';

/** The search is linear but slow, so it reads no more tokens than this. */
const MAX_TOKENS = 100_000;
const LONGEST_FORM = 1024 * 1024;
/** A form that is left open is taken to reach over no more sound top-level forms than this. */
const REACH = 25;

const TOO_LARGE = 'the forms at fault pass the limit of 100,000 tokens or 1 MB for a repair';
const UNSETTLED = 'the indentation does not settle how to repair it';

/** How the forms in a range are best balanced, or why they are not. */
function* findFixes(
  text: string,
  from: number,
  to: number,
  search: Search,
): Generator<void, Outcome | string> {
  let budget = MAX_TOKENS;
  let sound = 0;
  for (const piece of pieces(tokenize(text, from, to))) {
    const balanced = isBalanced(piece);
    sound = balanced ? sound + 1 : 0;
    if (sound > REACH) search.settle();
    if (balanced && search.settled) continue;
    budget -= piece.length;
    if (budget < 0) return TOO_LARGE;
    yield* search.readPiece(piece, balanced);
  }
  const outcome = search.result();
  return outcome?.fixes.length ? outcome : UNSETTLED;
}

/** Joins the fixes that touch, so that `)))` is one. */
function joined(fixes: Fix[]): Splice[] {
  const splices: Splice[] = [];
  for (const { start, end, text } of fixes) {
    const last = splices.at(-1);
    if (last?.end === start) Object.assign(last, { end, text: last.text + text });
    else splices.push({ start, end, text });
  }
  return splices;
}

/** Such a fix changes what a line means on the strength of habit, so the reading without it is a rival for longer. */
const endsCallInLine = ({ start, end, text: closer }: Fix, text: string) =>
  closer === ')' && start === end && /^ +[^\s;]/.test(text.slice(end, end + 80));

function sentence({ start, end, text }: Splice, tree: Tree): string {
  const old = tree.text.slice(start, end);
  const { line, column } = tree.position(start);
  return `${!old ? `added ${text}` : !text ? `dropped ${old}` : `changed ${old} to ${text}`} at line ${line}, column ${column}`;
}

/** Repairs the top-level forms in a range. It yields where it can pause. */
export function* repairInSteps(
  given: string,
  context: RepairContext = {},
  judge?: RepairJudge,
  { start: from, end: to }: Range = { start: 0, end: given.length },
): Generator<void, Repair> {
  const text = withoutBareCr(given);
  const faultsOf = ({ problems }: Tree, end: number) =>
    problems.filter(({ offset }) => offset >= from && offset < end);
  const tree = parseCached(text);
  const faults = faultsOf(tree, to);
  const isOpenString = ({ kind, offset }: Problem) =>
    kind === 'reader' && /^#?"/.test(text.slice(offset, offset + 2));
  const hopeless = faults.find((problem) => problem.kind === 'limit' || isOpenString(problem));
  if (hopeless) return { status: 'refused', problem: hopeless };
  const fault = faults.find(({ kind }) => kind === 'delimiter');
  if (!fault) return { status: 'balanced', text: given };
  const refusal = (reason: string): Repair => ({
    status: 'refused',
    problem: { ...fault, message: `${fault.message}, and ${reason}` } satisfies Problem,
  });

  if ((conflictIn(text, from)?.offset ?? to) < to)
    return refusal('the text has a merge conflict. Resolve that first');
  const first = tree.children.findLast((node) => node.start <= fault.offset && text[node.start - 1] === '\n');
  const faulty = tree.children.findLast((node) => node.start <= fault.offset);
  if (Math.max(fault.offset, faulty?.end ?? 0) - (first?.start ?? 0) > LONGEST_FORM)
    return refusal(TOO_LARGE);
  const start = Math.max(from, first?.start ?? 0);
  const lastFault = faults.length < MAX_PROBLEMS ? Math.max(...faults.map(({ offset }) => offset)) : to;
  const beyond = tree.forms.filter((node) => node.start > lastFault && text[node.start - 1] === '\n')[REACH];
  const end = Math.min(to, beyond?.start ?? to);
  yield;
  const sense = judgeFor(tree, fault.offset, context, judge);
  yield;
  const outcome = yield* findFixes(text, start, end, new Search(text, sense, 'anywhere'));
  if (typeof outcome === 'string') return refusal(outcome);
  const splices = joined(outcome.fixes);
  const mended = parseCached(spliced(text, splices));
  const growth = mended.text.length - text.length;
  // Dropping a closer must not join the tokens on its two sides.
  const words = (source: string, upTo: number) =>
    tokenize(source, start, upTo)
      .flatMap((token) => (token.role === 'close' ? [] : token.end - token.start))
      .join();
  const drops = splices.some((splice) => splice.text === '');
  if (
    faultsOf(mended, to + growth).length > 0 ||
    (drops && words(mended.text, end + growth) !== words(text, end))
  ) {
    return refusal('no change of closers alone repairs it');
  }
  for (const [index, added] of new Provenance(text, splices).written.entries()) {
    if (splices[index]?.start !== splices[index]?.end) continue;
    if (isUnindented(mended, added.start)) return refusal(UNSETTLED);
    const head = unfinished(mended, added.start, added.end);
    if (head) return refusal(`closing it would leave a (${head} …) without its body`);
  }
  const rival = outcome.rival && joined(outcome.rival.fixes);
  if (rival && (outcome.rival?.lead ?? 0) < COST.margin) {
    const [one, other] = [linesWith(splices, rival, tree), linesWith(rival, splices, tree)];
    return refusal(`two repairs make as much sense. One gives ${one}, and the other ${other}`);
  }
  const rivals = rival ? [rival] : [];
  if (outcome.fixes.some((fix) => endsCallInLine(fix, text))) {
    const plain = yield* findFixes(text, start, end, new Search(text, sense, 'at line ends'));
    if (typeof plain !== 'string' && plain.cost - outcome.cost < COST.plainRival)
      rivals.unshift(joined(plain.fixes));
  }
  const fixes = splices.map((splice) => sentence(splice, tree));
  return {
    status: 'repaired',
    text: spliced(given, splices),
    splices,
    fixes,
    checks: checksOf(splices, rivals, tree),
  };
}

export function repair(...args: Parameters<typeof repairInSteps>): Repair {
  for (const steps = repairInSteps(...args); ; ) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}
