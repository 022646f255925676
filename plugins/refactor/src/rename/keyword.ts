import { basename } from 'node:path';
import { counted, isInside, literalPattern } from 'replwright/plugin';
import type { NameId, ProjectAnalysis, Reference } from 'replwright/services';
import { noteMentions, wholeName } from '../mentions.js';
import { holds, readsAs, split } from '../names.js';
import { entryAt, formBefore, nodesAt } from '../nodes.js';
import type { Plan, Spot } from '../plan.js';
import { noteListers } from '../unwritten.js';
import { checkUnreadable, watchMeanings } from '../verify.js';
import { keywordSplices } from './keyword-spelling.js';
import { methodKeys } from './method-keys.js';

/** The keywords of Clojure's own forms, whose uses as data cannot be told from their uses as syntax. */
const SYNTAX = new Set(
  `as or keys strs syms keys! strs! syms! let when while >> pre post private dynamic macro tag const doc arglists inline
   default hierarchy clj cljs bb req opt req-un opt-un volatile-mutable unsynchronized-mutable
   extend-via-metadata refer all only exclude rename reload`.split(/\s+/),
);
const BUILD_FILE = /^((deps|bb|nbb|shadow-cljs|workspace)\.edn|project\.clj)$/;

function newIdFor(plan: Plan, old: NameId, given: string): NameId {
  const [namespace] = split(old);
  // A bare name, or `::name`, stays in the keyword's namespace.
  const name = /^(?:::)?([^:/]+)$/.exec(given)?.[1];
  const id = name ? `:${namespace && `${namespace}/`}${name}` : given.replace(/^:?/, ':');
  if (id.startsWith('::') || !readsAs('keyword', id, plan.syntax))
    throw plan.refusal(`"${given}" is no keyword. Give one in full, as :app/key.`);
  if (id === old) throw plan.refusal(`${old} has that name already.`);
  const reserved = [old, id].find((one) => SYNTAX.has(one.slice(1)) || /\/(keys|syms)!?$/.test(one));
  if (reserved)
    throw plan.refusal(
      `${reserved} has a meaning in Clojure's own forms. Edit its uses with clojure_edit_batch.`,
    );
  return id;
}

/** A record's field is read with the keyword of its name. */
async function checkFields(plan: Plan, name: string): Promise<void> {
  for (const file of await plan.project.files(['defrecord', name]))
    for (const record of file.definitions.filter(
      ({ kind, definer }) => kind === 'class' && definer.endsWith('defrecord'),
    )) {
      const form = nodesAt(plan.tree(file.path), record.form.start)[0];
      const fields = form?.forms.find(({ bare }) => bare.kind === 'vector')?.bare.forms;
      if (fields?.some(({ bare }) => bare.text === name))
        throw plan.refusal(
          `:${name} also reads a field of ${record.id}, at ${plan.at(record)}. Rename the field and its uses with clojure_edit_batch.`,
        );
    }
}

/** `:req-un [::id]` makes a spec of the plain key `:id`, so the two go by one name. */
async function noteUnqualifiedKeys(plan: Plan, old: NameId): Promise<void> {
  const [namespace, name] = split(old);
  const holding = (key: string) => plan.project.files([key, name]);
  for (const file of new Set([...(await holding(':req-un')), ...(await holding(':opt-un'))]))
    for (const reference of file.references(name)) {
      if (namespace ? !reference.targets.includes(old) : !reference.targets[0]?.startsWith(':')) continue;
      const [vector, list] = entryAt(plan.tree(file.path), reference.token.start)?.parents ?? [];
      if (/^:(req|opt)-un$/.test(formBefore(list, vector)?.text ?? ''))
        plan.doubt(reference, `this spec and the plain key :${name} must have one name`);
      await plan.pause();
    }
}

/** A plain keyword may be, and that is noted. A qualified one is refused. */
async function isInUse(plan: Plan, id: NameId): Promise<boolean> {
  const [used] = await plan.project.references(id);
  if (!used) return false;
  if (id.includes('/'))
    throw plan.refusal(
      `${id} is in use already, as at ${plan.at(used)}, and the two would become one. Choose another name.`,
    );
  plan.notes.add(`Unsure: ${id} was in use already, as at ${plan.at(used)}. The two are now one keyword.`);
  return true;
}

/** Two keywords that have become one may be keys of one map. */
function checkDistinctKeys(plan: Plan, path: string): void {
  const problemsIn = (project: ProjectAnalysis) => plan.syntax.check(plan.file(path, project).text, path);
  const [problem] = problemsIn(plan.project);
  if (problem && problemsIn(plan.original).length === 0)
    throw plan.refusal(
      `at ${plan.atLine({ path, start: problem.offset })}, ${problem.message}. Choose another name.`,
    );
}

const inNsForm = (plan: Plan, { path, start }: Reference) =>
  plan.file(path).namespaces.some(({ form }) => holds(form, start));

/** Renames a keyword, in the whole project or under `path`, and gives the reply's first sentence. */
export async function renameKeyword(
  plan: Plan,
  old: NameId,
  given: string,
  path: string | undefined,
): Promise<string> {
  const id = newIdFor(plan, old, given);
  const [[namespace, name], [, newName]] = [split(old), split(id)];
  const within = path === undefined ? undefined : plan.workspace.resolve(path);
  const renamed: Reference[] = [];
  const references = await plan.usesOf(old);
  const namesakes = namespace ? [] : (await plan.project.namesakes(name)).filter(({ makesVar }) => makesVar);
  const methods: Spot[] = [];
  for (const namesake of namesakes) methods.push(...(await methodKeys(plan, namesake)));
  for (const reference of references) {
    if (methods.some((key) => key.path === reference.path && key.start === reference.token.start)) {
      plan.doubt(reference, 'it names a method to extend');
      continue;
    }
    const isSetting = !namespace && (BUILD_FILE.test(basename(reference.path)) || inNsForm(plan, reference));
    const isOutside = within && !isInside(within, reference.path);
    const other = reference.targets.find((one) => one !== old);
    if (other)
      throw plan.refusal(
        `on another platform the keyword at ${plan.at(reference)} means ${other}. Rename both with clojure_edit_batch.`,
      );
    const doubt = isOutside ? 'outside path' : isSetting ? 'a setting of the same name' : reference.doubt;
    if (doubt) plan.doubt(reference, doubt);
    else renamed.push(reference);
    await plan.pause();
  }
  const [first] = references;
  if (!first) throw plan.notFound(`the project does not use ${old}.`);
  if (renamed.length === 0)
    throw plan.refusal(`each use of ${old} is a setting, unsure or outside path, as at ${plan.at(first)}.`);
  const merges = await isInUse(plan, id);
  if (!namespace) await checkFields(plan, name);
  for (const namesake of namesakes) await noteListers(plan, [namesake]);
  if (name !== newName) await noteUnqualifiedKeys(plan, old);

  const compare = watchMeanings(plan);
  await plan.respell(await plan.flatMap(renamed, (reference) => keywordSplices(plan, reference, old, id)));
  if (merges) await plan.flatMap(plan.touched, (file) => checkDistinctKeys(plan, file));
  await checkUnreadable(plan, [name]);
  const changed = new Set(renamed.map((one) => `${one.path} ${one.start}`));
  await compare(
    (one, at) => (changed.has(`${at.path} ${at.start}`) ? id : one.startsWith(':') ? one : undefined),
    [name, newName],
  );

  plan.notes.add(
    `Stored data keeps ${old}, and so do libraries, other programs and code that builds the keyword from text.`,
  );
  const aliased = namespace ? `|::([^\\s/:]+/)?${literalPattern(name)}(?![\\p{L}\\p{N}_*+!?>/-])` : '';
  const written = `(?<!:)${wholeName(old)}(?!/)${aliased}`;
  await noteMentions(plan, {
    inProse: written,
    words: [name],
    anywhere: namespace ? wholeName(old.slice(1)) : `\\(keyword\\s+"${wholeName(name)}"`,
  });
  return `${old} becomes ${id} in ${counted(renamed.length, 'place')} in ${counted(plan.touched.length, 'file')}.`;
}
