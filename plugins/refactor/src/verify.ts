import type { FileAnalysis, Finding, NameId, ProjectAnalysis, Reference } from 'replwright/services';
import { groupBy, holds, unique } from './names.js';
import { firstLines, type Plan, type Spot } from './plan.js';

/** One reference for each symbol or keyword, with what it means on all platforms together. */
export function byToken(references: Reference[]): Reference[] {
  return [...groupBy(references, ({ token }) => token.start).values()].map((all) => {
    if (all.length === 1) return all[0] as Reference;
    // `Box/create` is read both as a class and as a var, and in ClojureScript so is `a.b`.
    const classes = all.filter(
      ({ role, targets }) => role === 'class' && targets.some((id) => id.includes('/')),
    );
    const others = all.filter(({ role }) => role !== 'class');
    const same = [classes, others].find((some) => some.length > 0) ?? all;
    const targets = unique(same.flatMap((one) => one.targets));
    return { ...(same[0] as Reference), targets, doubt: same.find(({ doubt }) => doubt)?.doubt };
  });
}

/** By where the token starts, in order. What an `ns` form holds shows in the meanings of the rest. */
export async function meaningsIn(
  plan: Plan,
  file: FileAnalysis,
  names?: string[],
): Promise<Map<number, Reference>> {
  await file.prepare(!names);
  const nsForms = file.namespaces.map(({ form }) => form);
  const counts = ({ start, role, destructured }: Reference) =>
    !destructured && role !== 'refer' && role !== 'namespace' && !nsForms.some((form) => holds(form, start));
  const all = names ? names.flatMap((name) => file.references(name)) : file.references();
  const meanings = new Map<number, Reference>();
  for (const inForm of groupBy(all, ({ form }) => form.start).values()) {
    for (const reference of byToken(inForm.filter(counts))) meanings.set(reference.token.start, reference);
    await plan.pause();
  }
  return meanings;
}

/** The refusal of a symbol that means `other` as well as the var that is to change. */
export function twoMeanings(plan: Plan, reference: Reference, other: NameId): Error {
  const place = plan.at(reference);
  return plan.refusal(
    reference.path.endsWith('.cljc')
      ? `on another platform the symbol at ${place} means ${other}. Change both with clojure_edit_batch.`
      : `the symbol at ${place} may also mean ${other}. Qualify it there first.`,
  );
}

/** Gives the id that a name has after the refactoring. Undefined where no promise is made of it. */
export type Translation = (id: NameId, reference: Reference) => NameId | undefined;

/** Refuses unless a symbol that had a sure meaning has the same one afterwards. */
export function checkMeaning(
  plan: Plan,
  before: ProjectAnalysis,
  old: Reference,
  now: Reference | undefined,
  translate: Translation,
): void {
  const expected = old.targets.map((id) => translate(id, old));
  if (old.doubt || expected.length === 0 || expected.includes(undefined)) return;
  const other = now?.targets.find((id) => !expected.includes(id));
  const isSame = now && !other && now.targets.length > 0;
  if (isSame && !(now.doubt && !now.qualifier && now.role === 'code')) return;
  const place = `${plan.at(old, before)}: ${plan.excerpt(old, before)}`;
  const name = expected[0]?.replace(/^.+?\//, '');
  if (other)
    throw plan.refusal(`where ${expected.join(' or ')} is meant, the code would mean ${other}, at ${place}`);
  if (now && !isSame) throw plan.refusal(`${expected.join(' or ')} could no longer be reached from ${place}`);
  throw plan.refusal(
    `a local named ${name} could capture the use at ${place}\nRename that local first, with clojure_edit_replace_sexp, or choose another name.`,
  );
}

/** Call it before the edits. The function that it gives reads the changed files again, and compares. */
export function watchMeanings(plan: Plan): (translate: Translation, names?: string[]) => Promise<void> {
  const before = plan.project;
  const follow = plan.tracker();
  return async (translate, names) => {
    for (const path of plan.touched) {
      const file = before.file(path);
      let after: Map<number, Reference> | undefined;
      for (const [start, old] of file ? await meaningsIn(plan, file, names) : []) {
        const paused = plan.pause();
        if (paused) await paused;
        const spot: Spot | undefined = follow({ path, start });
        if (!spot) continue;
        after ??= await meaningsIn(plan, plan.file(spot.path), names);
        const now = after.get(spot.start);
        const isRespelt = !plan
          .file(spot.path)
          .text.startsWith(file?.text.slice(start, old.token.end + 1) ?? '', spot.start);
        // Only a new spelling can be captured. A renamed macro may just be less well known to the analysis.
        if (isRespelt || (now && !now.doubt)) checkMeaning(plan, before, old, now, translate);
      }
      await plan.pause();
    }
  };
}

const errorsOf = (findings: Finding[]) => findings.filter(({ level }) => level === 'error');

/** Refuses a plan whose result has an error that the project does not have now. */
export async function checkFindings(plan: Plan): Promise<void> {
  const revisions = plan.revisions();
  const introduced = errorsOf(await plan.analysis.introduced(revisions, { signal: plan.context.signal }));
  if (introduced.length === 0) return;
  // An old error looks new once its file has moved or its message has another name in it, so they are counted.
  const paths = unique([...revisions, ...introduced].map(({ path }) => path));
  const countIn = async (project: ProjectAnalysis) =>
    groupBy(errorsOf(await project.findings(paths.filter((path) => project.file(path)))), ({ rule }) => rule);
  const [old, now] = [await countIn(plan.original), await countIn(plan.project)];
  const added = introduced.filter(({ rule }) => (now.get(rule)?.length ?? 0) > (old.get(rule)?.length ?? 0));
  if (added.length === 0) return;
  const lines = added.map(
    ({ path, line, column, message }) =>
      `${plan.workspace.display(path)}:${line}:${column}: error: ${message}`,
  );
  throw plan.refusal(['the result would have these errors.', ...firstLines(lines, 10)].join('\n'));
}

/** Call it after `usesOf`. A file that cannot be read as it should may hide a use: one that is not UTF-8 stops the work. */
export async function checkUnreadable(plan: Plan, words: string[]): Promise<void> {
  const notUtf8 = (path: string) =>
    plan.refusal(`${plan.workspace.display(path)} may use the name, and is not UTF-8. Convert it first.`);
  // UTF-16 has a zero beside each letter.
  const [wide] = await plan.original.files(['\0', ...words.map((word) => [...word].join('\0'))]);
  if (wide) throw notUtf8(wide.path);
  for (const path of plan.broken) {
    if (!plan.file(path).utf8) throw notUtf8(path);
    plan.notes.add(`Unsure: ${plan.workspace.display(path)} may use the name, and does not parse.`);
  }
}
