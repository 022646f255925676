import { existsSync, lstatSync } from 'node:fs';
import { extname, join } from 'node:path';
import { counted, literalPattern, munged, namespacePath } from 'replwright/plugin';
import type { NameId, Namespace, Reference } from 'replwright/services';
import { linkSplices } from '../links.js';
import { asCode, nameOrOwner, noteMentions, wholeName } from '../mentions.js';
import {
  groupBy,
  isDataFile,
  isNamespaceName,
  isReaderTable,
  sourceFolderOf,
  split,
  unique,
} from '../names.js';
import { type FileSplice, type Plan, replacing } from '../plan.js';
import { ChosenModules } from '../reach.js';
import { isRelative, pathFrom, relativePathSplices } from '../requires/relative-paths.js';
import { checkSymlinks } from '../symlinks.js';
import { checkUnreadable, watchMeanings } from '../verify.js';
import {
  importSplices,
  libspecSplices,
  loadSplices,
  qualifierSplices,
  type Renaming,
  settingSplices,
} from './namespace-spelling.js';

const isKeyword = ({ role }: Reference) => role === 'keyword' || role === 'auto-keyword';

/** A key of `data_readers.clj` names no var, and stored data is written with it. */
function isReaderTag(plan: Plan, { path, token }: Reference): boolean {
  const keys = isReaderTable(path) ? plan.tree(path).forms[0]?.forms : [];
  return (keys?.findIndex(({ start }) => start === token.start) ?? -1) % 2 === 0;
}

/** The keywords that change with the namespace: those spelt with `::` somewhere, and those that share a `#:ns` with one. */
function changingKeywords(plan: Plan, keywords: Reference[]): Set<NameId> {
  const isAuto = ({ role, path, impliedBy }: Reference) =>
    role === 'auto-keyword' ||
    (impliedBy && /^#?::/.test(plan.file(path).text.slice(impliedBy.start, impliedBy.end)));
  const ids = new Set(keywords.filter(isAuto).flatMap(({ targets }) => targets));
  const groups = groupBy(
    keywords.filter(({ impliedBy }) => impliedBy),
    ({ path, impliedBy }) => `${path} ${impliedBy?.start}`,
  );
  for (const id of ids)
    for (const group of groups.values()) {
      const together = group.flatMap(({ targets }) => targets);
      if (together.includes(id)) for (const other of together) ids.add(other);
    }
  return ids;
}

function keywordSplices(plan: Plan, reference: Reference, renaming: Renaming): FileSplice[] {
  const { path, impliedBy } = reference;
  if (!impliedBy) return qualifierSplices(plan, reference, renaming);
  const lead = /^#?:(?!:)/.exec(plan.file(path).text.slice(impliedBy.start, impliedBy.end))?.[0];
  const start = impliedBy.start + (lead?.length ?? 0);
  return lead ? [replacing(path, { start, end: start + renaming.old.length }, renaming.fresh)] : [];
}

async function moveFiles(plan: Plan, sections: Namespace[], { old, fresh }: Renaming): Promise<void> {
  for (const path of unique(sections.filter(({ declared }) => declared).map((section) => section.path))) {
    const folder = sourceFolderOf(path, old);
    const name = plan.workspace.display(path);
    const to = folder ? join(folder, namespacePath(fresh) + extname(path)) : path;
    await checkSymlinks(plan, { path, name: old }, { path: to, name: fresh });
    if (!folder) {
      plan.notes.add(`${name} stays where it is, as its path does not follow from the namespace.`);
      continue;
    }
    if (to === path) continue;
    // On a disk that ignores case, the new name may lead to the file itself.
    if (existsSync(to) && (lstatSync(to).isSymbolicLink() || plan.workspace.resolve(to) !== path))
      throw plan.refusal(`${plan.workspace.display(to)} exists already. Choose another name.`);
    plan.move(path, to);
    plan.notes.add(`${name} moves to ${plan.workspace.display(to)}.`);
  }
}

async function checkFree(
  plan: Plan,
  fresh: string,
  sections: Namespace[],
  choice: ChosenModules,
): Promise<void> {
  const taken = (await plan.project.namespaces(fresh)).find(({ path }) => choice.covers(path) !== false);
  if (taken)
    throw plan.refusal(
      `${fresh} exists already, in ${plan.workspace.display(taken.path)}. To merge the two, use move_symbol.`,
    );
  const required = (await plan.project.references(fresh)).find(
    ({ role, path }) => role === 'namespace' && choice.covers(path),
  );
  const library = sections.flatMap(
    ({ path }) => plan.analysis.libraries.source(path, fresh, path.endsWith('.cljs') ? 'cljs' : 'clj') ?? [],
  )[0];
  if (library)
    throw plan.refusal(`the library ${library.library.name} has a namespace ${fresh}. Choose another name.`);
  if (required || /^(clojure|cljs)\.core$/.test(fresh))
    throw plan.refusal(
      `${fresh} is the name of another namespace${required ? `, as at ${plan.at(required)}` : ''}. Choose another name.`,
    );
}

/** Renames one namespace, and gives the number of places. */
async function renameOne(
  plan: Plan,
  renaming: Renaming,
  sections: Namespace[],
  choice: ChosenModules,
): Promise<number> {
  const { old, fresh } = renaming;
  await checkFree(plan, fresh, sections, choice);
  const references = choice.select(await plan.usesOf(old));
  const keywords = changingKeywords(plan, references.filter(isKeyword));
  const definitions = sections.flatMap(({ path }) => plan.file(path).definitions);
  const classes = new Set(
    definitions.filter(({ kind }) => kind === 'class' || kind === 'protocol').map(({ name }) => name),
  );
  const isAlias = ({ path }: Reference) =>
    plan.file(path).namespaces.some(({ requires }) => requires.some(({ alias }) => alias === old));
  const spliced = await plan.flatMap(references, (reference) => {
    if (isReaderTag(plan, reference)) return [];
    if (reference.role === 'namespace') return libspecSplices(plan, reference, renaming);
    if (isKeyword(reference))
      return reference.targets.some((id) => keywords.has(id))
        ? keywordSplices(plan, reference, renaming)
        : [];
    const isForeign = reference.role === 'class' && !classes.has(reference.name);
    return isForeign || (reference.role !== 'class' && isAlias(reference))
      ? []
      : qualifierSplices(plan, reference, renaming);
  });
  const importers = unique(references.filter(({ role }) => role === 'class').map(({ path }) => path));
  // In code, only a quoted name is looked at.
  const quoted = new RegExp(`'[\\s,]*${wholeName(old)}`, 'u');
  const naming = await plan.project.files(
    [old],
    (text, path) => choice.covers(path) && (isDataFile(path, text) || quoted.test(text)),
  );
  const links = await linkSplices(plan, old, (written, _, { path }) =>
    choice.covers(path) && (written === old || written.startsWith(`${old}/`))
      ? fresh + written.slice(old.length)
      : undefined,
  );
  const moving = sections.filter(({ path }) => sourceFolderOf(path, old));
  const splices = [
    ...spliced,
    ...links,
    ...(await plan.flatMap(importers, (path) => importSplices(plan, plan.file(path), classes, renaming))),
    ...(await plan.flatMap(naming, (file) => settingSplices(plan, file, renaming))),
    ...sections.flatMap((section) => loadSplices(plan, section, renaming)),
    ...moving.flatMap((section) => relativePathSplices(plan, section, fresh)),
  ];

  const makesClass = sections.some(({ path }) => plan.file(path).text.includes('gen-class'));
  const compare = watchMeanings(plan);
  await plan.respell(splices);
  await checkUnreadable(plan, old.split('.'));
  await moveFiles(plan, sections, renaming);
  await compare((id, { path }) => {
    if (isReaderTable(path)) return undefined;
    if (id.startsWith(':')) return keywords.has(id) ? `:${fresh}/${split(id)[1]}` : id;
    if (!id.includes('/')) return undefined;
    if (isRelative(id)) return moving.some((one) => one.path === path) ? pathFrom(fresh, id, old) : id;
    return split(id)[0] === old ? fresh + id.slice(old.length) : id;
  });

  const changed = [
    keywords.size > 0 && 'The keywords',
    (classes.size > 0 || makesClass) && (keywords.size > 0 ? 'classes' : 'The classes'),
  ].filter(Boolean);
  if (changed.length > 0)
    plan.notes.add(
      `${changed.join(' and ')} of ${old} change their names too. Stored data and other programs keep the old ones.`,
    );
  return new Set(splices.filter(({ text }) => text !== '').map(({ path, start }) => `${path} ${start}`)).size;
}

/** Renames a namespace and its test, moves their files, and gives the reply's first sentence. */
export async function renameNamespace(
  plan: Plan,
  old: string,
  fresh: string,
  path: string | undefined,
): Promise<string> {
  const all = (await plan.project.namespaces(old)).filter(({ form }) => form);
  if (all.length === 0) throw plan.notFound(`the project does not define ${old}.`);
  if (!isNamespaceName(fresh, plan.syntax))
    throw plan.refusal(`"${fresh}" cannot name a namespace. Give one such as app.text.`);
  if (fresh === old) throw plan.refusal(`${old} has that name already.`);
  const paths = all.map((section) => section.path);
  const choice = new ChosenModules(plan, old, paths, paths, path);
  // JavaScript reaches a var as `app.core.init`, with an underscore for each dash.
  const members = paths
    .filter((file) => extname(file) !== '.clj')
    .flatMap((file) => plan.file(file).definitions)
    .map(({ name }) => literalPattern(munged(name)));
  const inJavaScript = members.length > 0 ? [`${nameOrOwner(munged(old))}\\.(${members.join('|')})\\b`] : [];
  let places = await renameOne(plan, { old, fresh }, choice.select(all), choice);

  const test = { old: `${old}-test`, fresh: `${fresh}-test` };
  const allTests =
    fresh === test.old ? [] : (await plan.project.namespaces(test.old)).filter(({ declared }) => declared);
  const tests = allTests.filter((section) => choice.covers(section.path));
  if (tests.length > 0) places += await renameOne(plan, test, tests, choice);

  const spellings = unique([old, munged(old)]).map(
    old.includes('.') ? wholeName : (name) => `(?<=['"])${wholeName(name)}|${wholeName(name)}/`,
  );
  const anywhere = [...spellings, ...inJavaScript, `\\b${literalPattern(namespacePath(old))}\\.clj`].join(
    '|',
  );
  await noteMentions(plan, {
    inProse: `${asCode(old)}|${anywhere}`,
    anywhere,
    words: old.split(/[.-]/),
    covers: (file) => choice.covers(file),
  });
  return `${old} becomes ${fresh} in ${counted(places, 'place')} in ${counted(plan.touched.length, 'file')}.`;
}
