import { digestOf } from '../db/query.js';
import { query, type Snapshot } from '../db/snapshot.js';
import type { LintConfig } from '../inputs/lint-config.js';
import type { Steps } from '../pace.js';
import { remembered } from '../remembered.js';
import { bundledVars } from '../tables/runtime.js';
import { builtInMeaning, meaningOfDefinitions, type Outside } from '../walk/current-namespace.js';
import { DEFINER } from '../walk/definitions.js';
import { addTo } from '../walk/facts.js';
import type { PlacedDefinition, Section } from '../walk/file.js';
import { split } from '../walk/names.js';
import { runtimesOfFile, runtimesOn } from '../walk/platforms.js';
import type { Meaning } from '../walk/walker.js';
import { macroText, mayHoldName } from './clues.js';
import { type FileKey, required, sourceOfFile } from './requires.js';

/** The walks of the other files. */
interface OtherWalks {
  sectionsIn(files: readonly FileKey[], namespace: string, withLoaded: boolean): Section[];
  preparing(file: FileKey): Steps;
}

/** A shorter file is walked within a slice of time, or nearly. */
const LONG = 16 * 1024;

/** What a file's text alone tells of its macros. It spares walking a file for the sake of its functions. */
const macroHints = query<{ names: string | undefined; isLong: boolean }>({
  name: 'macroHints',
  compute(snapshot, file) {
    const text = sourceOfFile(snapshot, file)?.text ?? '';
    const names = macroText(text);
    // A slice of the text would keep all of it alive.
    return { names: names && structuredClone(names), isLong: names !== '' && text.length >= LONG };
  },
  digest: ({ names }) => (names === undefined ? '?' : names && digestOf(names)),
});

/** By qualifier, the names that seem to be called. A mistake here changes only when a file is walked. */
function qualifiedCalls(text: string): Map<string, string[]> {
  const calls = new Map<string, string[]>();
  for (const [, qualifier = '', name = ''] of text.matchAll(/\(([\w.-]+)\/([^\s()]+)/g))
    addTo(calls, qualifier, name);
  return calls;
}

/** Answers what the walk of one file asks about others. It walks only those that may change an answer. */
export function outsideOf(
  snapshot: Snapshot,
  from: FileKey,
  text: string,
  config: LintConfig,
  others: OtherWalks,
): Outside {
  let called: Map<string, string[]> | undefined;
  const files = new Map<string, FileKey[]>();
  const filesOn = (namespace: string, platform: string | undefined) => {
    const onJvm = !runtimesOn(platform, runtimesOfFile(from)).includes('cljs');
    return remembered(files, namespace, () => required(snapshot, namespace, from)).filter(
      (file) => file !== from && !(onJvm && file.endsWith('.cljs')),
    );
  };
  const mayBeMacro = (file: FileKey, name: string) => {
    const { names } = snapshot.get(macroHints, file);
    // A macro may have made one such as `defhandler`, which the text then does not show.
    return names === undefined || DEFINER.test(name) || mayHoldName(names, name);
  };
  const definitions = (files: FileKey[], namespace: string, name: string): PlacedDefinition[] =>
    others
      .sectionsIn(files, namespace, true)
      .flatMap(({ vars }) => vars.get(name) ?? [])
      .filter(({ dormant }) => !dormant);
  const meaning = (variable: string, platform: string | undefined, depth = 0): Meaning | undefined => {
    const [namespace = '', name] = split(variable);
    const files = filesOn(namespace, platform);
    const fallback = config.hooked.has(variable) ? 'macro' : undefined;
    if (files.length === 0 || depth > 8) return fallback;
    const telling = files.filter((file) => mayBeMacro(file, name));
    const found = telling.length > 0 ? definitions(telling, namespace, name) : [];
    if (found.length === 0) return telling.length < files.length ? 'function' : fallback;
    const follow = (origin: string) =>
      builtInMeaning(origin, ['clj', 'cljs'], config.lintAs.get(origin)) ??
      meaning(origin, platform, depth + 1) ??
      'unknown';
    return meaningOfDefinitions(found, follow);
  };
  return {
    lintAs: (variable) => config.lintAs.get(variable),
    meaning: (variable, platform) => meaning(variable, platform),
    *prepare({ namespace, alias = namespace, refers, refersAll, platform, javascript, dormant }) {
      if (javascript || dormant || bundledVars(namespace, 'clj')) return;
      called ??= qualifiedCalls(text);
      const names = [...new Set([...refers.values(), ...(called.get(alias) ?? [])])];
      for (const file of refersAll || names.length > 0 ? filesOn(namespace, platform) : [])
        if (
          refersAll ||
          (snapshot.get(macroHints, file).isLong && names.some((name) => mayBeMacro(file, name)))
        )
          yield* others.preparing(file);
    },
    offers: (namespace, name, platform) =>
      runtimesOn(platform, runtimesOfFile(from)).some(
        (runtime) => bundledVars(namespace, runtime)?.get(name)?.private === false,
      ) || definitions(filesOn(namespace, platform), namespace, name).some((one) => !one.private),
    mappings: (namespace) =>
      others.sectionsIn(filesOn(namespace, undefined), namespace, false).find((one) => one.namespace.declared)
        ?.mappings,
  };
}

/** A question is kept as one string, since a large project asks a million. */
export type Answers = Map<string, unknown>;

export function recording(outside: Outside, answers: Answers): Outside {
  const keep = <Answer>(answer: Answer, ...question: (string | undefined)[]) => {
    answers.set(question.join('\n'), answer);
    return answer;
  };
  return {
    ...outside,
    meaning: (variable, platform) => keep(outside.meaning(variable, platform), 'meaning', variable, platform),
    offers: (namespace, name, platform) =>
      keep(outside.offers(namespace, name, platform), 'offers', namespace, platform, name),
    mappings: (namespace) => keep(outside.mappings(namespace), 'mappings', namespace),
  };
}

/**
 * Whether some questions surely have the same answers. No other file is walked to find out:
 * the new text may not ask for it any more, and it may by now depend on this one.
 */
export function answersHold(
  answers: Answers,
  snapshot: Snapshot,
  from: FileKey,
  config: LintConfig,
): boolean {
  let needsWalk = false;
  const outside = outsideOf(snapshot, from, '', config, {
    sectionsIn(files) {
      needsWalk ||= files.length > 0;
      return [];
    },
    *preparing() {},
  });
  return [...answers].every(([question, answer]) => {
    const [about, subject = '', platform, name = ''] = question.split('\n');
    const now =
      about === 'meaning'
        ? outside.meaning(subject, platform || undefined)
        : about === 'offers'
          ? outside.offers(subject, name, platform || undefined)
          : outside.mappings(subject);
    return now === answer && !needsWalk;
  });
}
