import { counted, isReserved, munged } from 'replwright/plugin';
import type { Defined, NameId, Reference } from 'replwright/services';
import { linkSplices } from '../links.js';
import { asCode, noteDiscarded, noteMentions, wholeName } from '../mentions.js';
import { isMetadataKey } from '../metadata-keys.js';
import { readsAs, split, unique } from '../names.js';
import { type Plan, replacing } from '../plan.js';
import { ChosenModules } from '../reach.js';
import { notDefined } from '../subject.js';
import { noteUnwrittenUses } from '../unwritten.js';
import { checkUnreadable, twoMeanings, watchMeanings } from '../verify.js';
import { checkClashes, checkMethods, checkStrays, noteWholeReferrals, referrersOf } from './clashes.js';
import { isFollowed, methodKeys } from './method-keys.js';

/** The definitions of an id, or of the var that it re-exports under the same name, or of a constructor's class. */
async function rootOf(plan: Plan, id: NameId, seen: NameId[] = []): Promise<Defined[]> {
  const defined = (await plan.project.definitions(id)).filter(({ makesVar }) => makesVar);
  const [first] = defined;
  if (!first && seen.length > 0)
    throw plan.notFound(`${seen[0]} re-exports ${id}, which the project does not define.`);
  if (!first) throw await notDefined(plan, id);
  const isAlias = first.kind === 'export' && first.origin && split(first.origin)[1] === first.name;
  const next = first.kind === 'constructor' ? first.owner : isAlias ? first.origin : undefined;
  return next && !seen.includes(next) ? rootOf(plan, next, [...seen, id]) : defined;
}

/** The old and new id of each var that has the name, or one made from it: constructors and re-exports. */
async function familyOf(plan: Plan, root: Defined, newName: string): Promise<Map<NameId, NameId>> {
  const constructors = plan
    .file(root.path)
    .definitions.filter(({ kind, owner }) => kind === 'constructor' && owner === root.id);
  const family = new Map<NameId, NameId>();
  for (const { id, name, namespace } of [root, ...constructors]) {
    const fresh = name.slice(0, -root.name.length) + newName;
    family.set(id, `${namespace}/${fresh}`);
    const exports = (await plan.project.namesakes(name)).filter(({ kind }) => kind === 'export');
    for (const known of family.keys())
      for (const one of exports) if (one.origin === known) family.set(one.id, `${one.namespace}/${fresh}`);
  }
  return family;
}

function newNameFor(plan: Plan, asked: NameId, root: Defined, given: string): string {
  const [namespace, askedName] = split(asked);
  const bare = given.startsWith(`${namespace}/`) ? split(given)[1] : given;
  // Asked to rename `->Box` to `->Crate`, it renames the class.
  const prefix = askedName.slice(0, -root.name.length);
  const name = bare.startsWith(prefix) ? bare.slice(prefix.length) : bare;
  if (!readsAs('symbol', name, plan.syntax) || /[/.]|^%|#$/.test(name) || isReserved(name))
    throw plan.refusal(
      `"${given}" cannot name a var. Give a plain symbol without a namespace; move_symbol moves a var.`,
    );
  if (root.kind === 'class' && !/^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name))
    throw plan.refusal(`"${name}" cannot name a class. Use letters and digits.`);
  if (name === root.name) throw plan.refusal(`${asked} has that name already.`);
  return name;
}

/** Renames a var, a protocol, a record or a type, and gives the reply's first sentence. */
export async function renameVar(
  plan: Plan,
  asked: NameId,
  given: string,
  path: string | undefined,
): Promise<string> {
  const all = await rootOf(plan, asked);
  const { id, namespace } = all[0] as Defined;
  const pathsOf = (places: { path: string }[]) => places.map((place) => place.path);
  const choice = new ChosenModules(
    plan,
    id,
    pathsOf(all),
    pathsOf(await plan.project.namespaces(namespace)),
    path,
  );
  const defined = choice.select(all);
  const root = defined.find(({ kind }) => kind !== 'declaration') ?? (defined[0] as Defined);
  const newName = newNameFor(plan, asked, root, given);
  const family = await familyOf(plan, root, newName);
  const names = new Map([...family].map(([old, fresh]) => [split(old)[1], split(fresh)[1]]));

  const references = choice
    .select(await plan.usesOf(id))
    .filter((one) => !isFollowed(plan, one))
    .map((one) => (isMetadataKey(plan, one, defined) ? { ...one, doubt: undefined } : one));
  const keys = choice
    .select(await methodKeys(plan, root))
    .map(({ path, start }) =>
      replacing(path, { start: start + 1, end: start + 1 + root.name.length }, newName),
    );
  // A use under a name from `:rename` keeps that name.
  const sure = references.filter(
    ({ name, doubt, targets }) => !doubt && names.has(name) && targets.some((one) => family.has(one)),
  );
  for (const reference of references) if (reference.doubt) plan.doubt(reference, reference.doubt);
  checkPlaces(plan, defined, sure, family);
  const referrers = (await referrersOf(plan, [...family.keys()])).filter((referrer) =>
    choice.covers(referrer.section.path),
  );
  await checkClashes(plan, referrers, family);
  checkMethods(plan, sure, newName);
  await checkStrays(plan, family, choice);
  noteWholeReferrals(plan, referrers, newName);
  await noteUnwrittenUses(plan, defined);
  await noteDiscarded(plan, [...family.keys()]);

  const links = await linkSplices(plan, root.name, (written, targets, spot) => {
    const name = split(written)[1];
    const isOurs = names.has(name) && targets.some((one) => family.has(one)) && choice.covers(spot.path);
    return isOurs ? written.slice(0, -name.length) + names.get(name) : undefined;
  });
  const compare = watchMeanings(plan);
  const splices = [
    ...links,
    ...keys,
    ...sure.map((one) => replacing(one.path, one, names.get(one.name) as string)),
  ];
  await plan.respell(splices);
  await checkUnreadable(plan, [root.name, ...namespace.split(/[.-]/)]);
  await compare(
    (one, { name }) => (one.startsWith(':') ? undefined : (names.has(name) && family.get(one)) || one),
    [...names].flat(),
  );

  const isClass = defined.some(({ kind }) => kind === 'class');
  if (isClass)
    plan.notes.add(
      `The class ${munged(namespace)}.${root.name} changes its name too. Stored or printed data keeps the old one.`,
    );
  const namesakes = (await plan.project.namesakes(root.name)).filter(({ makesVar }) => makesVar);
  await noteMentions(plan, {
    namesakes: unique(namesakes.map((one) => one.id)),
    inProse: asCode(root.name),
    words: [root.name],
    anywhere: [
      `"${wholeName(id)}`,
      `"${wholeName(namespace)}"\\s+"${wholeName(root.name)}"`,
      `#:${wholeName(namespace)}\\{[^}]*(?<![:/])${wholeName(root.name)}`,
      wholeName(`${munged(namespace)}.${root.name}`),
    ].join('|'),
  });
  const places = new Set(splices.map((one) => `${one.path} ${one.start}`)).size;
  return `${root.name} becomes ${newName} in ${counted(places, 'place')} in ${counted(plan.touched.length, 'file')}.`;
}

function checkPlaces(plan: Plan, defined: Defined[], sure: Reference[], family: Map<NameId, NameId>): void {
  for (const reference of sure) {
    const other = reference.role !== 'export' && reference.targets.find((id) => !family.has(id));
    if (other) throw twoMeanings(plan, reference, other);
  }
  const unseen = defined.find(
    ({ path, start }) => !sure.some((one) => one.path === path && one.start === start),
  );
  if (unseen)
    throw plan.refusal(
      `it is unsure what ${unseen.definer} defines at ${plan.at(unseen)}. Name that macro under :lint-as in .clj-kondo/config.edn.`,
    );
}
