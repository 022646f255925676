import { extname } from 'node:path';
import { type CallOptions, listed } from 'replwright/plugin';
import type { Snapshot } from '../db/snapshot.js';
import { isSource } from '../inputs/text.js';
import { paced, type Steps } from '../pace.js';
import { anyName, both, reaching, TERMS } from '../queries/clues.js';
import { content, pathsOf, sourceAt } from '../queries/files.js';
import { Finder, type Index } from '../queries/finder.js';
import { required } from '../queries/requires.js';
import { Resolver } from '../queries/resolver.js';
import { walk } from '../queries/walk.js';
import type { Finding, NameId, Revision } from '../service.js';
import { bundledVars } from '../tables/runtime.js';
import { addTo } from '../walk/facts.js';
import { type PlacedForm, referredAs, type WalkedFile } from '../walk/file.js';
import { CORE, munged, split } from '../walk/names.js';
import { findingsIn } from './check.js';
import { differenceOf, formsUsing, type Renames, renameIn } from './difference.js';
import { retypedIn } from './retyped.js';
import { doubtfulCalls, type Reshaped, reshapedIn, unchecked } from './unchecked.js';
import type { Write } from './view.js';

/** To walk a longer file twice would hold the reply up for seconds. */
const LONGEST = 1024 * 1024;
/** How much of a finding's line counts on each side of it. */
const NEAR = 200;

interface Side extends Write {
  resolver: Resolver;
}

const isLong = (snapshot: Snapshot, path: string) =>
  !path.endsWith('.edn') && (sourceAt(snapshot, path)?.text.length ?? 0) > LONGEST;

function* resolverAt(snapshot: Snapshot, path: string): Steps<Resolver | undefined> {
  const file =
    path.endsWith('.edn') || isLong(snapshot, path) ? undefined : yield* snapshot.getting(walk, path);
  return file && new Resolver(snapshot, file);
}

/** A finding with what tells it from its like elsewhere, when lines shift. */
interface Keyed {
  finding: Finding;
  what: string;
  /** The name of its top-level form, or else that form's text. */
  form: string;
  line: string;
}

const nameOf = (form: PlacedForm | undefined) => form?.definitions[0]?.label ?? form?.walked.text ?? '';

function* keyed({ resolver, ...write }: Side): Steps<Keyed[]> {
  const { text, forms: all } = resolver.file;
  return (yield* findingsIn(resolver, write)).map(({ finding, key: what }) => {
    const { start, column } = finding;
    const [line = ''] = text.slice(start - Math.min(column - 1, NEAR), start + NEAR).split('\n', 1);
    return { finding, what, form: nameOf(all.findLast((form) => form.start <= start)), line: line.trim() };
  });
}

/** Each of `others` cancels one item that has its key. Gives the items that are left. */
function without<Item>(items: Item[], others: Item[], keyOf: (item: Item) => string): Item[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const count = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), count - 1);
    return count <= 0;
  });
}

/** `formsOf` picks the forms of the file as it was `before` that answer to those of `after`. */
function* newFindings(
  after: Side,
  before: Snapshot,
  formsOf: (old: WalkedFile) => PlacedForm[],
): Steps<Finding[]> {
  const { problem, path } = after.resolver.file;
  const fresh = problem ? [] : yield* keyed(after);
  const resolver = fresh.length > 0 ? yield* resolverAt(before, path) : undefined;
  // What was wrong in a form that is unchanged, and now has no finding, cancels nothing.
  const isClean = ({ start, end }: PlacedForm) =>
    !fresh.some(({ finding }) => start <= finding.start && finding.start < end);
  const clean = new Set(resolver ? after.forms.filter(isClean).map(({ walked }) => walked) : []);
  const unsettled = (forms: PlacedForm[]) => forms.filter(({ walked }) => !clean.has(walked));
  const old = resolver
    ? yield* keyed({ resolver, forms: unsettled(formsOf(resolver.file)), replaced: unsettled(after.forms) })
    : [];
  let [found, known] = [fresh, old];
  const cancel = (keyOf: (one: Keyed) => string) => {
    [found, known] = [without(found, known, keyOf), without(known, found, keyOf)];
  };
  cancel(({ what, form, line }) => `${what} ${form} ${line}`);
  cancel(({ what, form }) => `${what} ${form}`);
  // A mistake is no new one when its line has moved, or its form has a new name.
  cancel(({ what, line }) => `${what} ${line}`);
  const kept = new Set(known.length > 0 ? after.resolver.file.forms.map(nameOf) : []);
  const homeless = known.filter(({ form }) => !kept.has(form));
  return without(found, homeless, ({ what }) => what).map(({ finding }) => finding);
}

/** The requires of a namespace that the project had and has no more. */
function lostRequires({ file, snapshot }: Resolver, before: Snapshot, gone: ReadonlySet<string>): Finding[] {
  return file.sections
    .flatMap(({ namespace }) => namespace.requires)
    .filter(
      ({ namespace, loads }) =>
        loads &&
        gone.has(namespace) &&
        required(snapshot, namespace, file.path).length === 0 &&
        required(before, namespace, file.path).length > 0,
    )
    .map(({ start, namespace }) => ({
      path: file.path,
      start,
      ...file.position(start),
      level: 'error',
      rule: 'missing-namespace',
      message: `${namespace} is gone, or is not in the file that its name asks for: change this require`,
    }));
}

/** Whether a file belongs to a namespace, requires it or writes it out. Its text may only seem to. */
function reaches({ sections, forms }: WalkedFile, name: string): boolean {
  const spellings = [name, munged(name)];
  return (
    name === CORE ||
    sections.some(
      ({ namespace, mappings }) =>
        namespace.name === name ||
        mappings.libraries.some((one) => one.namespace === name) ||
        [...mappings.imports.values()].flat().some((one) => spellings.includes(one.package)),
    ) ||
    forms.some(({ walked }) =>
      walked.facts.uses.some(({ qualifier = '' }) =>
        spellings.some((one) => qualifier.startsWith(one) && !/^\.[a-z]/.test(qualifier.slice(one.length))),
      ),
    )
  );
}

/** What a write did that bears on other code. */
interface Impact {
  altered: NameId[];
  gone: Set<string>;
  reshaped: Map<NameId, Reshaped>;
  /** The texts of the top-level forms that it brought. */
  written: Set<string>;
}

/** The findings of the files that use some vars, through re-exports too, or require a namespace that is gone. */
async function inCallers(
  { altered, gone, reshaped, written }: Impact,
  before: Snapshot,
  finder: Finder,
  options: CallOptions,
): Promise<Finding[]> {
  const after = finder.snapshot;
  const found: Finding[] = [];
  const namesIn = new Map<string, string[]>([...gone].map((namespace) => [namespace, []]));
  for (const [namespace = '', name] of altered.map(split)) addTo(namesIn, namespace, name);
  const pending = [...namesIn];
  const removed = new Set(altered);
  const foreign = new Set(pathsOf(after).foreign);
  const skipped = new Map(after.inputs.paths.unread);
  for (const [namespace, names] of pending) {
    const clue = gone.has(namespace) ? reaching(namespace) : both(anyName(...names), reaching(namespace));
    const wanted = new Set(names);
    const formsOf = (file: WalkedFile) =>
      formsUsing(file, new Set([...names, ...referredAs(file, (_, name) => wanted.has(name))]));
    const subject = gone.has(namespace)
      ? namespace
      : listed(
          names.map((name) => `${namespace}/${name}`),
          3,
        );
    // A use of a var that is gone means something else by now, or nothing, so only its namespace tells of it.
    const candidates = await finder.candidates({ ...clue, terms: [TERMS.namespace(namespace)] });
    await paced([...candidates.map(({ path }) => path), ...foreign], options, function* (path) {
      const source = path.endsWith('.edn') ? undefined : after.get(content, path);
      if (source && !isSource(source)) skipped.set(path, source.reason);
      if (!isSource(source) || !clue.admits(source.text)) return;
      const resolver = yield* resolverAt(after, path);
      if (!resolver || resolver.file.problem) {
        const cause = resolver ? 'does not parse' : 'is over 1 MB';
        found.push(unchecked(path, `this file ${cause}, so its uses of ${subject} were not checked`));
      }
      if (!resolver || !reaches(resolver.file, namespace)) return;
      const forms = formsOf(resolver.file);
      const fresh = yield* newFindings({ resolver, forms, altered: removed }, before, formsOf);
      const doubtful = doubtfulCalls(resolver, forms, reshaped, ({ walked }) => written.has(walked.text));
      const broken = [
        ...lostRequires(resolver, before, gone),
        ...fresh,
        ...doubtful.filter(({ start }) => !fresh.some((one) => one.start === start)),
      ];
      // The file may lie where nothing may be shown from.
      if (!foreign.has(path)) found.push(...broken);
      else if (broken.length > 0)
        found.push(unchecked(path, `this file of another repository uses ${subject}: change it there`));
      const exported = resolver.file.definitions.filter(
        ({ origin, name }) => origin === `${namespace}/${name}` && wanted.has(name),
      );
      if (exported[0] && pending.length < 100)
        pending.push([exported[0].namespace, exported.map(({ name }) => name)]);
    });
  }
  for (const [path, reason] of skipped)
    found.push(unchecked(path, `callers here were not checked: ${reason}`));
  return found;
}

/** The names of the keywords that some forms register, as re-frame's `reg-sub` does. */
const registeredIn = (forms: readonly PlacedForm[]): string[] =>
  forms
    .flatMap(({ definitions }) => definitions)
    .filter(({ kind, definer }) => kind === 'keyword' && /(^|\/)reg-/.test(definer))
    .map(({ name }) => name);

/** The dispatches and subscriptions that have lost their handlers. They need no require, so only the name finds them. */
async function inDispatchers(
  names: readonly string[],
  before: Snapshot,
  finder: Finder,
  options: CallOptions,
): Promise<Finding[]> {
  const found: Finding[] = [];
  const clue = anyName(...names);
  const formsOf = (file: WalkedFile) => formsUsing(file, new Set(names));
  await paced(await finder.candidates(clue), options, function* ({ path }) {
    if (!clue.admits(sourceAt(finder.snapshot, path)?.text ?? '')) return;
    const resolver = yield* resolverAt(finder.snapshot, path);
    const fresh = resolver
      ? yield* newFindings({ resolver, forms: formsOf(resolver.file) }, before, formsOf)
      : [];
    found.push(...fresh.filter(({ rule }) => rule === 'unregistered-id'));
  });
  return found;
}

/** Whether a file requires a namespace for which no source is known. */
const lacksSource = ({ file, snapshot }: Resolver) =>
  file.sections.some(({ mappings }) =>
    mappings.libraries.some(
      ({ namespace, javascript }) =>
        !javascript &&
        !(bundledVars(namespace, 'clj') ?? bundledVars(namespace, 'cljs')) &&
        required(snapshot, namespace, file.path).length === 0,
    ),
  );

/** A moved file comes as two revisions that have one text `before`. */
async function renamesIn(
  revisions: readonly Revision[],
  before: Snapshot,
  after: Snapshot,
  options: CallOptions,
): Promise<Renames> {
  const renames = new Map<string, string>();
  const left = new Map(revisions.flatMap((one) => (one.after === undefined ? [[one.before, one.path]] : [])));
  await paced(left.size > 0 ? revisions : [], options, function* ({ path, before: text }) {
    const from = left.get(text);
    if (!from || extname(from) !== extname(path)) return;
    const [old, fresh] = [yield* resolverAt(before, from), yield* resolverAt(after, path)];
    const rename = old && fresh && renameIn(old.file, fresh.file);
    if (rename) renames.set(...rename);
  });
  return renames;
}

/** Undefined if the answer depends on which files there are, and the snapshot's listing `isCurrent` no more. */
export async function introducedBy(
  revisions: readonly Revision[],
  snapshot: Snapshot,
  index: Index,
  options: CallOptions,
  isCurrent: () => Promise<boolean>,
): Promise<Finding[] | undefined> {
  const before = snapshot.with(revisions.map(({ path, before: text }) => ({ path, text })));
  const after = snapshot.with(revisions.map(({ path, after: text }) => ({ path, text })));
  let mayLackFiles = false;
  const found: Finding[] = [];
  const impact: Impact = { altered: [], gone: new Set(), reshaped: new Map(), written: new Set() };
  const { altered, gone } = impact;
  const unregistered: string[] = [];
  const renames = await renamesIn(revisions, before, after, options);
  await paced(revisions, options, function* ({ path, after: text }) {
    if (isLong(before, path) || isLong(after, path)) {
      found.push(
        unchecked(
          path,
          'a write to a file of over 1 MB is not checked, nor are its callers: run clojure_lint',
        ),
      );
      return;
    }
    const [old, fresh] = [yield* resolverAt(before, path), yield* resolverAt(after, path)];
    if (fresh ? fresh.file.problem : text !== undefined) return;
    mayLackFiles ||= fresh !== undefined && lacksSource(fresh);
    const difference = differenceOf(old?.file, fresh?.file, renames);
    altered.push(...difference.altered);
    unregistered.push(...without(registeredIn(difference.before), registeredIn(difference.after), String));
    if (old && fresh)
      for (const [id, change] of reshapedIn([old, difference.before], [fresh, difference.after])) {
        impact.reshaped.set(id, change);
        if (!altered.includes(id)) altered.push(id);
      }
    for (const id of old && fresh ? retypedIn(old, fresh, difference.after) : [])
      if (!altered.includes(id)) altered.push(id);
    const kept = new Set(difference.before.map(({ walked }) => walked.text));
    for (const { walked } of difference.after) if (!kept.has(walked.text)) impact.written.add(walked.text);
    for (const { namespace } of old?.file.sections ?? [])
      if (namespace.declared && !fresh?.file.sections.some((one) => one.namespace.name === namespace.name))
        gone.add(namespace.name);
    if (!fresh) return;
    const side = {
      resolver: fresh,
      forms: difference.after,
      replaced: difference.before,
      altered: new Set(difference.altered),
      added: difference.added,
    };
    const brought = yield* newFindings(side, before, () => difference.before);
    // A require that is added by itself is the step before its first use.
    const isNamespace = ({ start }: PlacedForm) =>
      fresh.file.sections.some(({ namespace }) => namespace.form?.start === start);
    const preparesOnly =
      old &&
      difference.after.every((form) => kept.has(form.walked.text) || isNamespace(form)) &&
      old.file.forms.length === fresh.file.forms.length;
    found.push(...brought.filter(({ rule }) => !(preparesOnly && rule === 'unused-namespace')));
  });
  const needsListing = mayLackFiles || found.length + altered.length + gone.size + unregistered.length > 0;
  if (needsListing && !(await isCurrent())) return undefined;
  const finder = new Finder(after, options.signal, index);
  if (altered.length + gone.size > 0) found.push(...(await inCallers(impact, before, finder, options)));
  if (unregistered.length > 0) found.push(...(await inDispatchers(unregistered, before, finder, options)));
  const keyOf = ({ start, path, rule, message }: Finding) =>
    `${start} ${path} ${rule === 'unchecked' ? message : rule}`;
  const once = new Map(found.map((finding) => [keyOf(finding), finding]));
  return [...once.values()].sort((a, b) => Number(b.level === 'error') - Number(a.level === 'error'));
}
