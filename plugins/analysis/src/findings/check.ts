import { messageOf } from 'replwright/plugin';
import { query } from '../db/snapshot.js';
import { uniqueStamp } from '../inputs/stamp.js';
import type { Steps } from '../pace.js';
import { searching } from '../queries/matches.js';
import { required } from '../queries/requires.js';
import type { Resolver } from '../queries/resolver.js';
import { configOf } from '../queries/settings.js';
import { exported } from '../queries/walk.js';
import { remembered } from '../remembered.js';
import type { Finding } from '../service.js';
import { addTo, isEvaluated, type LibraryFact, type NameUse } from '../walk/facts.js';
import type { PlacedForm } from '../walk/file.js';
import { compilersOf } from '../walk/platforms.js';
import { lookUp } from './lookup.js';
import type { CheckedFile, Lookup, Mistake, Mistakes, Runtime } from './rule.js';
import { type AddedRule, Hooks } from './rule-set.js';
import { isSilenced } from './silenced.js';
import { FileView, type FormView, SymbolView, type Write } from './view.js';

interface Rules {
  stamp: string;
  forWrite: Hooks;
  forLint: Hooks;
}

const sorted = new WeakMap<object, Rules>();

/** Its key is empty. */
const rules = query<Rules>({
  name: 'rules',
  input: { isPlanned: () => false },
  compute({ inputs }) {
    const list = inputs.rules() as readonly AddedRule[];
    return remembered(sorted, list, () => ({
      stamp: uniqueStamp(),
      forWrite: new Hooks(list),
      forLint: new Hooks(list.filter(({ rule }) => !rule.onlyWhenWritten)),
    }));
  },
  digest: ({ stamp }) => stamp,
});

/** A file with this many is generated, or is no Clojure that we know. */
const MOST_FINDINGS = 200;
/** Each name that does not resolve costs a search, whether or not it is told. */
const MOST_DOUBTS = 2000;
/** The names of other dialects are not in our tables, and build files are data. */
const UNCHECKED = /\.(edn|cljd|cljr|lpy|jank)$|[\\/](project|profiles|data_readers)\.cljc?$/i;

const STOPPED = 'the checks stop here, as too much in this file is wrong or unknown';

const isLookedUp = (use: NameUse) =>
  use.manner !== 'incidental' &&
  (isEvaluated(use) ||
    use.role === 'class' ||
    use.role === 'refer' ||
    use.role === 'export' ||
    (use.role === 'auto-keyword' && use.qualifier !== undefined));

function lookUpOnce(resolver: Resolver, use: NameUse, form: PlacedForm, runtime: Runtime): Lookup {
  const known = use.role === 'code' ? resolver.knownAt(use, form) : undefined;
  if (!known?.isFixed) return lookUp(resolver, use, form, runtime);
  known[runtime] ??= lookUp(resolver, use, form, runtime);
  return known[runtime];
}

/** Walks, in steps, those of some libraries that the check of a form would otherwise walk at once. */
function* librariesOf(form: PlacedForm, { snapshot, file }: Resolver, unread: Set<LibraryFact>): Steps {
  const { aliases, refers } = form.section.mappings;
  for (const { qualifier, name, role } of unread.size > 0 ? form.walked.facts.uses : []) {
    const libraries =
      role === 'keyword'
        ? undefined
        : qualifier && role !== 'refer'
          ? aliases.get(qualifier)
          : refers.get(name);
    if (!libraries) continue;
    for (const library of libraries) {
      if (!unread.delete(library) || library.javascript || library.namespace.startsWith('clojure.')) continue;
      for (const key of required(snapshot, library.namespace, file.path))
        if (key !== file.path) yield* snapshot.getting(exported, key);
    }
  }
}

/** A plugin in JavaScript may return anything. */
function asMistake(result: Mistake, { length }: string): Mistake {
  const { start, message, level = 'warning' } = result;
  if (result instanceof Promise) {
    result.catch(() => {});
    throw new Error('it returned a promise, and a rule must be synchronous');
  }
  if (!Number.isInteger(start) || start < 0 || start > length || typeof message !== 'string')
    throw new Error('a mistake needs a message, and a start that is an offset in the file');
  if (level !== 'error' && level !== 'warning') throw new Error('a level is "error" or "warning"');
  return result;
}

/** What the rules make of a symbol on one runtime. */
interface Outcome {
  runtime: Runtime;
  use: NameUse;
  found: [AddedRule, Mistake][];
}

const ONLY_ON = { clj: 'on the JVM', cljs: 'in ClojureScript' };

/** One check of one file: it runs the rules and gathers what they report. */
class Check {
  readonly reports: [id: string, Mistake][] = [];
  /** Where it gave up. */
  stop: number | undefined;
  private doubts = MOST_DOUBTS;
  private readonly failed = new Set<AddedRule>();
  /** Each plugin has one finding at a place, though several of its rules or several platforms report it. */
  private readonly seen = new Set<string>();

  constructor(
    private readonly view: FileView,
    private readonly hooks: Hooks,
  ) {}

  form(form: FormView): void {
    const { by } = this.hooks;
    for (const added of by.form) this.run(added, form.start, added.rule.form, form);
    // A place has one finding, and a name that does not resolve comes before what its value would be.
    this.symbols(form);
    for (const { calls } of by.call.length > 0 ? form.code() : [])
      for (const call of calls) {
        if (call.runtimes.length === 0) continue;
        const { start } = call.node;
        for (const added of this.hooks.forCall(call)) this.run(added, start, added.rule.call, call);
      }
    if (this.doubts <= 0) this.stop ??= form.start;
  }

  file(): void {
    for (const added of this.hooks.by.file) this.run(added, 0, added.rule.file, this.view);
  }

  /** A symbol is met once for each runtime, and for each platform that its form is read for. */
  private symbols(form: FormView): void {
    const { view } = this;
    const { resolver, runtimes } = view;
    const outcomes = new Map<number, Outcome[]>();
    for (const use of form.placed.walked.facts.uses) {
      if (this.doubts <= 0) break;
      for (const runtime of isLookedUp(use) ? compilersOf(use.around, runtimes) : []) {
        const lookup: Lookup =
          use.role === 'auto-keyword'
            ? { state: form.part.mappings.aliases.has(use.qualifier ?? '') ? 'unknown' : 'unqualified' }
            : lookUpOnce(resolver, use, form.placed, runtime);
        if (lookup.state !== 'var' && lookup.state !== 'unknown') this.doubts--;
        const found =
          lookup.state === 'unknown' ? [] : this.verdicts(new SymbolView(use, lookup, runtime, form));
        if (found.length > 0 || runtimes.length > 1) addTo(outcomes, use.from, { runtime, found, use });
      }
    }
    for (const all of outcomes.values())
      for (const { runtime, found, use } of all)
        for (const [added, mistake] of found) {
          if (all.every((other) => other.found.some(([{ owner }]) => owner === added.owner)))
            this.add(added, mistake);
          else if (mistake.level === 'error' && !use.around.call && form.isMeantFor(runtime, mistake.start))
            this.add(added, {
              ...mistake,
              level: 'warning',
              key: `${runtime} ${mistake.key}`,
              message: `${ONLY_ON[runtime]}, ${mistake.message}`,
            });
        }
  }

  private verdicts(symbol: SymbolView): [AddedRule, Mistake][] {
    const found: [AddedRule, Mistake][] = [];
    for (const added of this.hooks.by.symbol) {
      try {
        const verdict = this.hasFailed(added) ? undefined : added.rule.symbol?.(symbol, this.view);
        if (!verdict) continue;
        const mistake =
          verdict instanceof Promise ? verdict : { key: symbol.text, ...verdict, start: symbol.start };
        found.push([added, asMistake(mistake as Mistake, this.view.text)]);
      } catch (error) {
        this.fail(added, symbol.start, error);
      }
    }
    return found;
  }

  private run<Subject>(
    added: AddedRule,
    at: number,
    look: ((subject: Subject, file: CheckedFile) => Mistakes) | undefined,
    subject: Subject,
  ): void {
    try {
      const found = this.hasFailed(added) ? undefined : look?.call(added.rule, subject, this.view);
      if (!found) return;
      for (const one of Array.isArray(found) ? found : [found])
        if (one) this.add(added, asMistake(one, this.view.text));
    } catch (error) {
      this.fail(added, at, error);
    }
  }

  private add({ rule, owner }: AddedRule, mistake: Mistake): void {
    const place = `${owner.id} ${mistake.start}`;
    if (this.seen.has(place)) return;
    if (this.reports.length >= MOST_FINDINGS) this.stop ??= mistake.start;
    else if (!isSilenced(this.view.resolver, rule.id, mistake)) {
      this.seen.add(place);
      this.reports.push([rule.id, mistake]);
    }
  }

  private hasFailed(added: AddedRule): boolean {
    return this.failed.size > 0 && this.failed.has(added);
  }

  private fail(added: AddedRule, start: number, error: unknown): void {
    const { rule, owner } = added;
    this.failed.add(added);
    // The cause may pass, as when a file changed while it was read.
    this.view.resolver.snapshot.doNotReuse();
    const message = `the rule ${rule.id} of the plugin ${owner.id} failed here, so its findings are incomplete: ${messageOf(error)}`;
    // With the text as its key, a write is told of it though the rule failed before the write too.
    if (!isSilenced(this.view.resolver, rule.id, { start }))
      this.reports.push(['unchecked', { start, message, key: `${rule.id} ${this.view.text}` }]);
  }
}

export interface KeyedFinding {
  finding: Finding;
  /** Identifies the mistake across versions of the file. */
  key: string;
}

/** What is wrong in a file, in order. Given a write, in just its forms and by the rules for a write too. */
export function* findingsIn(resolver: Resolver, write?: Write): Steps<KeyedFinding[]> {
  const { file, snapshot } = resolver;
  if (
    UNCHECKED.test(file.path) &&
    !file.sections.some(({ namespace }) => namespace.declared && /\.cljc?$/.test(file.path))
  )
    return [];
  const hooks = snapshot.get(rules, '')[write ? 'forWrite' : 'forLint'];
  const view = new FileView(resolver, write);
  const check = new Check(view, hooks);
  const unread = new Set(file.sections.flatMap(({ mappings }) => mappings.libraries));
  for (const form of view.written ?? view.forms) {
    if (check.stop !== undefined || view.unsearched.size > 0) break;
    yield* librariesOf(form.placed, resolver, unread);
    check.form(form);
    yield;
  }
  check.file();
  // A rule cannot pause, so what it asked of the whole project is worked out here, and the check starts again.
  for (const key of view.unsearched) yield* searching(snapshot, key);
  if (view.unsearched.size > 0) return yield* findingsIn(resolver, write);
  const { reports, stop } = check;
  if (stop !== undefined) reports.push(['too-many-findings', { start: stop, message: STOPPED }]);
  if (reports.length === 0 || configOf(snapshot, file.path).excludes(file.path)) return [];
  return reports
    .sort(([, a], [, b]) => a.start - b.start)
    .map(([rule, { start, level = 'warning', message, key = message }]) => ({
      finding: { path: file.path, start, ...file.position(start), level, rule, message },
      key: `${rule} ${key}`,
    }));
}
