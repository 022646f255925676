import { sep } from 'node:path';
import { nearest } from 'replwright/plugin';
import type { Snapshot } from './db/snapshot.js';
import { AnalysedFile } from './file.js';
import { findingsOf } from './findings/all.js';
import { unusedVars } from './findings/unused-vars.js';
import { isSource } from './inputs/text.js';
import { inSlices, paced, reporting, type Steps } from './pace.js';
import {
  ANY_FILE,
  allTexts,
  type Clue,
  declaring,
  defining,
  definingAll,
  loadingFor,
  writing,
} from './queries/clues.js';
import { content, pathsOf, sourceAt } from './queries/files.js';
import type { Candidate, Finder } from './queries/finder.js';
import { nearWords } from './queries/near-words.js';
import { isInLibrary, loaded, providers, required } from './queries/requires.js';
import {
  keywordSearch,
  nameSearch,
  namespaceSearch,
  referencesIn,
  type Search,
  VarSearch,
} from './queries/search.js';
import { type Outline, outline } from './queries/walk.js';
import { remembered } from './remembered.js';
import type {
  Defined,
  FileAnalysis,
  FileChange,
  Finding,
  NameId,
  Namespace,
  ProjectAnalysis,
  ProjectOptions,
  Reference,
} from './service.js';
import { bundledVars } from './tables/runtime.js';
import { isKeyword } from './walk/facts.js';
import { CORE, split } from './walk/names.js';

const hasExtension = (path: string) => path.lastIndexOf('.') > path.lastIndexOf(sep);

/** Up to this many files, all are walked to find what a misspelt name may mean. */
const FEW_TO_WALK = 100;

/** Gives what a question finds in one file. */
type Take<Item> = (file: Outline, path: string) => readonly Item[] | Steps<readonly Item[]>;

/** The questions about all files. */
export class Project implements ProjectAnalysis {
  private readonly snapshot: Snapshot;
  private readonly analysed = new Map<string, AnalysedFile | undefined>();
  private readonly defined = new Map<NameId, Promise<Defined[]>>();
  private readonly problems = new Map<string, string>();
  private readonly foreignHolders = new Set<string>();
  private clojurePaths: readonly string[] | undefined;

  constructor(
    private readonly finder: Finder,
    private readonly options: ProjectOptions,
    /** Why each file was left out. */
    private readonly leftOut = new Map(finder.snapshot.inputs.paths.unread),
  ) {
    this.snapshot = finder.snapshot;
  }

  get paths(): readonly string[] {
    const { snapshot } = this;
    this.clojurePaths ??= pathsOf(snapshot).all.filter(
      (path) => hasExtension(path) || sourceAt(snapshot, path),
    );
    return this.clojurePaths;
  }

  get skipped() {
    return [...this.leftOut].map(([path, reason]) => ({ path, reason }));
  }

  get broken() {
    return [...this.problems].map(([path, problem]) => ({ path, problem }));
  }

  get foreign() {
    return [...this.foreignHolders];
  }

  file(path: string): FileAnalysis | undefined {
    return remembered(this.analysed, path, () => {
      const found = this.snapshot.get(content, path);
      if (isSource(found)) return new AnalysedFile(this.snapshot, found, this.options.signal);
      if (found && found.text === undefined) this.leftOut.set(path, found.reason);
      return undefined;
    });
  }

  walked(paths: readonly string[]): Promise<FileAnalysis[]> {
    return this.collectFrom(unsure(paths), ANY_FILE, (_, path) => this.filesAt(path));
  }

  files(holding: string[] = [], test?: (text: string, path: string) => unknown): Promise<FileAnalysis[]> {
    const clue = holding.length > 0 ? allTexts(holding) : ANY_FILE;
    const admits = (text: string, path = '') => clue.admits(text) && Boolean(test?.(text, path));
    return this.collect(test ? { ...clue, admits } : clue, (_, path) => this.filesAt(path));
  }

  namespaces(name?: string): Promise<Namespace[]> {
    return this.collect(name === undefined ? ANY_FILE : declaring(name), ({ isData, namespaces }) =>
      isData ? [] : namespaces.filter((one) => (name ?? one.name) === one.name),
    );
  }

  required(namespace: string, from: string): FileAnalysis[] {
    return required(this.snapshot, namespace, from).flatMap((key) =>
      isInLibrary(key) ? [] : this.filesAt(key),
    );
  }

  definitions(id?: NameId): Promise<Defined[]> {
    if (id === undefined) return this.collect(ANY_FILE, ({ definitions }) => definitions);
    return remembered(this.defined, id, () =>
      this.collect(defining(id), ({ definitions }) => definitions.filter((one) => one.id === id)),
    );
  }

  definitionsWith(texts: readonly string[]): Promise<Defined[]> {
    const lower = texts.map((text) => text.toLowerCase());
    return this.collect(definingAll(texts), ({ definitions }) =>
      definitions.filter(({ id }) => lower.every((text) => id.toLowerCase().includes(text))),
    );
  }

  namesakes(name: string): Promise<Defined[]> {
    return this.collect(defining(name), ({ definitions }) => definitions.filter((one) => one.name === name));
  }

  async resembling(written: string): Promise<Defined[]> {
    if (pathsOf(this.snapshot).all.length <= FEW_TO_WALK) return this.definitions();
    const [namespace, name] = split(written);
    const inside = (parts: Namespace[]) => parts.flatMap(({ path }) => this.file(path)?.definitions ?? []);
    const found = inside(namespace ? await this.namespaces(namespace) : []);
    for (const word of namespace ? [name] : await nearWords(name, this.finder, this.options))
      found.push(...(word.includes('.') ? inside(await this.namespaces(word)) : await this.namesakes(word)));
    return found;
  }

  async suggest(written: string): Promise<NameId[]> {
    const vars = (await this.resembling(written)).filter(({ makesVar }) => makesVar);
    const [namespace, name] = split(written);
    const known = namespace
      ? vars.filter((one) => one.namespace === namespace).map((one) => one.name)
      : vars.flatMap((one) => [one.name, one.namespace]);
    const near = [
      ...vars.filter((one) => one.name === name).map(({ id }) => id),
      ...nearest(name, known).map((one) => (namespace ? `${namespace}/${one}` : one)),
    ];
    return [...new Set(near)].slice(0, 3);
  }

  async identify(written: string): Promise<NameId[]> {
    const symbol = written.trim().replace(/^#?'/, '');
    const auto = symbol.startsWith('::');
    const [qualifier, name] = split(symbol.replace(/^::?/, ''));
    if (symbol.startsWith(':') && !auto) return [symbol];
    if (!auto && (qualifier || symbol.includes('.')) && (await this.declares(qualifier ?? symbol)))
      return [symbol];
    const ids = new Set<NameId>();
    if (!auto && !qualifier) {
      const vars = (await this.namesakes(name)).filter(({ makesVar }) => makesVar);
      for (const { id, origin } of vars) if (!vars.some((other) => other.id === origin)) ids.add(id);
      if (ids.size === 0 && (await this.declares(name))) return [name];
      if (ids.size === 0 && bundledVars(CORE, 'clj')?.has(name)) return [`${CORE}/${name}`];
      if (ids.size > 0) return [...ids];
    }
    // It means what it does where the project writes it so.
    const roles = auto ? ['auto-keyword'] : ['code', 'namespace'];
    const isSo = (use: Reference) => use.qualifier === qualifier && roles.includes(use.role);
    for (const { targets } of await this.search(nameSearch([name], writing(qualifier, name), isSo)))
      for (const target of targets) ids.add(target);
    return ids.size === 0 && qualifier && !auto ? [symbol] : [...ids];
  }

  async references(id: NameId): Promise<Reference[]> {
    if (!id)
      throw new Error(
        'references() needs an id, such as app.cart/total. For all of a file, use file(path).references().',
      );
    if (id.startsWith(':')) return this.search(keywordSearch(id));
    if (!split(id)[0]) return this.search(namespaceSearch(id));
    const found = new Map<string, Reference>();
    const ids = new Set([id]);
    for (const each of ids) {
      for (const reference of await this.referencesToVar(each)) {
        const key = `${reference.start} ${reference.path}`;
        if (!found.has(key) || found.get(key)?.doubt) found.set(key, reference);
        if (reference.role === 'export') ids.add(`${reference.namespace}/${reference.name}`);
      }
    }
    const references = [...found.values()];
    return ids.size === 1
      ? references
      : references.sort((a, b) => (a.path === b.path ? a.start - b.start : a.path < b.path ? -1 : 1));
  }

  findings(paths = this.paths): Promise<Finding[]> {
    return findingsOf(this.snapshot, paths, this.options, this.leftOut);
  }

  unused(paths = this.paths): Promise<Finding[]> {
    return unusedVars(this.snapshot, paths, this.options, this.leftOut);
  }

  with(changes: readonly FileChange[]): ProjectAnalysis {
    return new Project(this.finder.of(this.snapshot.with(changes)), this.options, this.leftOut);
  }

  private filesAt(path: string): FileAnalysis[] {
    const file = this.file(path);
    return file ? [file] : [];
  }

  private async referencesToVar(id: NameId): Promise<Reference[]> {
    const defined = await this.definitions(id);
    const found = await this.search(new VarSearch(id, defined));
    // A file that joins a namespace may know the var by a name that `:rename` gave it there.
    const renamed = found.some(
      ({ role, path }) => role === 'refer' && sourceAt(this.snapshot, path)?.text.includes(':rename'),
    );
    const sure = renamed ? await this.search(new VarSearch(id, defined, ['in-ns'])) : found;
    const isNew = ({ path, start }: Reference) =>
      !sure.some((one) => one.path === path && one.start === start);
    return [...sure, ...(await this.usesInLoaded(id)).filter(isNew)];
  }

  /** A file that is loaded with no `in-ns` is walked apart from its namespace, so there any use of the name may be one. */
  private async usesInLoaded(id: NameId): Promise<Reference[]> {
    const { snapshot, finder } = this;
    const [namespace = '', name] = split(id);
    const clue = loadingFor(namespace);
    const queue = await this.collectFrom(await finder.candidates(clue), clue, ({ namespaces }) => namespaces);
    const found = new Map<string, Reference[]>();
    for (const loader of queue)
      for (const load of loader.loads) {
        const path = loaded(snapshot, load, loader.name, loader.path);
        const first = path && !found.has(path) && snapshot.get(outline, path)?.namespaces[0];
        if (!first || (first.form && !(first.declared && first.name === loader.name))) continue;
        const judge = (use: Reference) =>
          !isKeyword(use) && `${loader.name} loads this file, which has no in-ns`;
        const search = nameSearch([name, `->${name}`, `map->${name}`], ANY_FILE, judge);
        found.set(path, await inSlices(referencesIn(snapshot, path, search), this.options.signal));
        queue.push({ ...first, name: loader.name });
      }
    return [...found.values()].flat();
  }

  /** A namespace is mostly in the file that its name asks for, which spares a search of the texts. */
  private async declares(namespace: string): Promise<boolean> {
    const { snapshot, options } = this;
    const [placed] = (await this.finder.isIndexed()) ? [] : snapshot.get(providers, namespace);
    const file = placed ? await inSlices(snapshot.getting(outline, placed), options.signal) : undefined;
    return (
      file?.namespaces.some(({ name }) => name === namespace) || (await this.namespaces(namespace)).length > 0
    );
  }

  private search(search: Search): Promise<Reference[]> {
    return this.collect(search.clue, (_, path) => referencesIn(this.snapshot, path, search), true);
  }

  /** `isForUses` says that the question is about more than definitions, so that a large file of data may bear on it. */
  private async collect<Item>(clue: Clue, take: Take<Item>, isForUses = false): Promise<Item[]> {
    const candidates = await reporting('Searching files', this.options, this.finder.candidates(clue));
    for (const path of clue === ANY_FILE ? [] : pathsOf(this.snapshot).foreign)
      if ((await this.collectFrom(unsure([path]), clue, take, isForUses)).length > 0)
        this.foreignHolders.add(path);
    return this.collectFrom(candidates, clue, take, isForUses);
  }

  private async collectFrom<Item>(
    candidates: readonly Candidate[],
    clue: Clue,
    take: Take<Item>,
    isForUses = false,
  ): Promise<Item[]> {
    const { snapshot, options, problems, leftOut } = this;
    const admits = (path: string) => {
      const found = snapshot.get(content, path);
      if (isSource(found)) return clue.admits(found.text, path);
      if (found && (found.text === undefined || (isForUses && clue.admits(found.text, path))))
        leftOut.set(path, found.reason);
      return false;
    };
    const found: (readonly Item[])[] = [];
    await paced(candidates, options, function* ({ path, isSure }): Steps {
      const file = (isSure || admits(path)) && (yield* snapshot.getting(outline, path));
      if (!file) return;
      if (file.problem) problems.set(path, file.problem);
      const taken = take(file, path);
      found.push('next' in taken ? yield* taken : taken);
    });
    return found.flat();
  }
}

const unsure = (paths: readonly string[]): Candidate[] => paths.map((path) => ({ path, isSure: false }));
