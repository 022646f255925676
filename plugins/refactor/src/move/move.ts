import { extname } from 'node:path';
import { counted, munged, type ToolContext } from 'replwright/plugin';
import type { Change, NameId, Namespace, Range, Reference } from 'replwright/services';
import { linkSplices } from '../links.js';
import { noteDiscarded, noteMentions, wholeName } from '../mentions.js';
import { groupBy, split, unique } from '../names.js';
import { nodesAt } from '../nodes.js';
import { Plan } from '../plan.js';
import { ChosenModules } from '../reach.js';
import { Additions } from '../requires/additions.js';
import { carryComments } from '../requires/comments.js';
import { aliasesOf, analyseRequired, requiresOf, sectionAt } from '../requires/graph.js';
import { dropUnused, emptiedIn, newlyUnused, unusedIn } from '../requires/unused.js';
import { notDefined, subjectOf } from '../subject.js';
import { noteUnwrittenUses } from '../unwritten.js';
import { checkFindings, checkUnreadable, twoMeanings, watchMeanings } from '../verify.js';
import { Caller } from './callers.js';
import { checkCycle, checkMovedForms, checkSeparable, translationOf } from './checks.js';
import { destinationFor, soleNamespace } from './destination.js';
import { checkLoadOrder } from './load-order.js';
import { MovedForms } from './moved-forms.js';
import { Respeller } from './respeller.js';
import { placeIn, transfer } from './transfer.js';

async function sourceOf(plan: Plan, ids: NameId[]): Promise<Namespace> {
  const paths: string[] = [];
  for (const id of ids) {
    const defined = (await plan.project.definitions(id)).filter(({ makesVar }) => makesVar);
    if (defined.length === 0) throw await notDefined(plan, id);
    const origin = defined.find(({ kind }) => kind === 'export')?.origin;
    if (origin) throw plan.refusal(`${id} only re-exports ${origin}. Move that, or edit the re-export.`);
    paths.push(...defined.map(({ path }) => path));
  }
  const [path = '', ...others] = unique(paths);
  if (others.length > 0)
    throw plan.refusal(
      `that is defined in several files: ${[path, ...others].map((one) => plan.workspace.display(one)).join(' and ')}.`,
    );
  plan.open(path);
  return soleNamespace(plan, path);
}

/** The destination, and those that refer all of it, must have room for each name. One of `clojure.core` gives way. */
async function makeRoom(
  plan: Plan,
  moving: MovedForms,
  destination: Namespace,
  additions: Additions,
): Promise<void> {
  const referring = (await plan.project.files(destination.name.split('.')))
    .flatMap(({ namespaces }) => namespaces)
    .filter(({ requires }) =>
      requires.some(({ namespace, refersAll }) => refersAll && namespace === destination.name),
    );
  for (const { name, private: isPrivate } of moving.definitions)
    for (const section of [destination, ...(isPrivate ? [] : referring)]) {
      const file = plan.file(section.path);
      const [other] = file.resolve(name).filter((id) => !moving.ids.has(id));
      const isCore = other?.startsWith('clojure.core/');
      const isUsed = file
        .references(name)
        .some(({ qualifier, targets }) => !qualifier && other && targets.includes(other));
      if (other && (!isCore || isUsed))
        throw plan.refusal(`in ${section.name}, ${name} already means ${other}. Rename one of them first.`);
      if (isCore && section === destination) additions.excludes.add(name);
    }
  const hasMacro = moving.definitions.some(({ kind }) => kind === 'macro');
  const servesItself = moving.source.requires.some(
    ({ namespace, macros }) => macros && namespace === moving.source.name,
  );
  const isUsedByScript = servesItself || extname(moving.source.path) === '.cljc';
  if (hasMacro && isUsedByScript && extname(destination.path) === '.cljc')
    additions.load([{ namespace: destination.name, macros: true, branch: ':cljs' }]);
}

/** The uses of the moved vars in the code that stays. Those of a re-export stay as they are. */
async function usesOf(plan: Plan, moving: MovedForms, parts: Namespace[]): Promise<Reference[]> {
  const { source, ids } = moving;
  const choice = new ChosenModules(
    plan,
    source.name,
    [source.path],
    parts.map(({ path }) => path),
    undefined,
  );
  const found = new Map<string, Reference>();
  for (const id of ids)
    for (const use of choice.select(await plan.usesOf(id))) {
      const other = use.targets.find((target) => !ids.has(target));
      const isDirect = !other || use.targets.some((target) => ids.has(target));
      if (!isDirect || use.role === 'extension' || (use.path === source.path && moving.holds(use.start)))
        continue;
      if (other && use.role !== 'export') throw twoMeanings(plan, use, other);
      found.set(`${use.path} ${use.start}`, use);
    }
  // A use in a comment form takes the alias that the others bring.
  return [...found.values()].sort((a, b) => Number(a.dormant) - Number(b.dormant) || a.start - b.start);
}

/** One for each namespace that has a use, and first the destination's, which shares its `additions`. */
async function callersOf(
  plan: Plan,
  moving: MovedForms,
  uses: Reference[],
  destination: Namespace,
  additions: Additions,
): Promise<Caller[]> {
  const aliases = await aliasesOf(plan, destination.name);
  const callers = [new Caller(plan, moving, destination, aliases, destination, additions)];
  for (const use of uses) {
    const section = sectionAt(plan.file(use.path), use.start);
    if (!section) throw plan.refusal(`the use at ${plan.at(use)} is in no namespace.`);
    let caller = callers.find(
      (one) => one.section.path === section.path && one.section.start === section.start,
    );
    if (!caller) {
      caller = new Caller(plan, moving, destination, aliases, section);
      callers.push(caller);
    }
    caller.redirect(use);
    await plan.pause();
  }
  return callers;
}

async function noteLooseEnds(plan: Plan, { definitions, source, ids }: MovedForms): Promise<void> {
  for (const { name } of definitions) await checkUnreadable(plan, [name, ...source.name.split('.')]);
  const classes = definitions
    .filter(({ kind }) => kind === 'class')
    .map(({ name }) => `${munged(source.name)}.${name}`);
  if (classes.length > 0)
    plan.notes.add(
      `The name of the class ${classes.join(', ')} changes too. Stored or printed data keeps the old one.`,
    );
  const written = [...ids, ...classes].map(wholeName).join('|');
  await noteMentions(plan, { inProse: written, anywhere: written, words: source.name.split(/[.-]/) });
}

/** Moves some vars of one namespace. */
async function moveFrom(plan: Plan, asked: NameId[], to: string): Promise<void> {
  await noteDiscarded(plan, asked);
  const source = await sourceOf(plan, asked);
  await plan.file(source.path).prepare();
  const moving = new MovedForms(plan, source, asked);
  const destination = await destinationFor(plan, source, to);
  const parts = await plan.project.namespaces(source.name);
  for (const { path } of [destination, source]) await plan.file(path).prepare();
  checkSeparable(plan, moving, parts, to);
  checkLoadOrder(plan, moving);
  const place = placeIn(plan, moving, destination);
  if (moving.helpers.length > 0)
    plan.notes.add(`The code needs these private vars, so they moved with it: ${moving.helpers.join(', ')}.`);
  await noteUnwrittenUses(plan, moving.definitions);

  for (const { path } of [source, destination]) await analyseRequired(plan, path);
  const additions = new Additions(plan, destination);
  await makeRoom(plan, moving, destination, additions);
  const respeller = new Respeller(plan, moving, destination, additions, await aliasesOf(plan, source.name));
  await plan.file(source.path).prepare();
  const carried = respeller.splices();
  const callers = await callersOf(plan, moving, await usesOf(plan, moving, parts), destination, additions);
  const links = await linkSplices(plan, '', (written, targets, { path, start }) => {
    const goesAlong = !written.includes('/') && path === source.path && moving.holds(start);
    return !goesAlong && targets.some((id) => moving.ids.has(id)) ? `${to}/${split(written)[1]}` : undefined;
  });
  // Other files that are part of the source may use its requires.
  const tidied = [
    ...(parts.every(({ declared }) => declared) ? [source] : []),
    ...callers.map(({ section }) => section).filter(({ name }) => name !== source.name),
  ];
  const unused = await plan.flatMap(unique(tidied.map(({ path }) => path)), (path) => ({
    path,
    was: unusedIn(plan, path),
    referring: requiresOf(plan.file(path)).filter(({ refers }) => refers.size > 0),
  }));

  const [before, compare, follow] = [plan.project, watchMeanings(plan), plan.tracker()];
  const startsOf = (path: string, ranges: Range[]) =>
    ranges.flatMap(({ start }) => follow({ path, start })?.start ?? []);
  await plan.respell([...carried, ...links, ...callers.flatMap(({ splices }) => splices)]);
  const indexes = transfer(plan, moving, destination.path, place, startsOf(source.path, moving.declarations));
  for (const caller of callers) {
    const { path } = caller.section;
    const remove = startsOf(path, caller.stale).flatMap((start) =>
      nodesAt(plan.tree(path), start).slice(0, 1),
    );
    plan.editNamespace(path, { remove });
    caller.additions.apply();
    await plan.pause();
  }
  for (const { path, was, referring } of unused) {
    await plan.file(path).prepare(false);
    const now = newlyUnused(plan, path, was);
    if (path === source.path) carryComments(plan, path, now.requires, destination.path);
    now.requires.push(...emptiedIn(plan, path, startsOf(path, referring)));
    if (now.requires.length > 0) await analyseRequired(plan, path);
    dropUnused(plan, path, now, 'move');
    await plan.pause();
  }

  checkCycle(
    plan,
    moving,
    destination,
    callers.map(({ section }) => section),
  );
  const translate = translationOf(moving, to);
  await compare(translate);
  await checkMovedForms(plan, moving, before, destination.path, indexes, translate);
  await noteLooseEnds(plan, moving);
}

/** The changes that move definitions to another namespace. Throws to refuse. */
export async function move(
  { symbols, to }: { symbols: string[]; to: string },
  context: ToolContext,
): Promise<Change[]> {
  const plan = await Plan.start(context, 'Nothing was moved');
  const ids: NameId[] = [];
  for (const symbol of symbols) {
    const id = await subjectOf(plan, symbol);
    if (id.startsWith(':') || !id.includes('/'))
      throw plan.refusal(`${id} is no var. Give ns/name; rename_symbol moves a namespace or a keyword.`);
    ids.push(id);
  }
  for (const group of groupBy(unique(ids), (id) => split(id)[0]).values())
    await moveFrom(plan, group, to.trim());
  await checkFindings(plan);
  return plan.changes(
    `${counted(unique(ids).length, 'definition')} moved to ${to}, which changes ${counted(plan.touched.length, 'file')}.`,
  );
}
