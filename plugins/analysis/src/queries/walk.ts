import { inspect } from 'node:util';
import { digestOf } from '../db/query.js';
import { type QueryOf, query, type Snapshot } from '../db/snapshot.js';
import type { LintConfig } from '../inputs/lint-config.js';
import { MB } from '../inputs/text.js';
import type { Steps } from '../pace.js';
import type { Defined, Namespace } from '../service.js';
import {
  type FileSummary,
  type PlacedDefinition,
  type Section,
  type WalkedFile,
  walkFile,
} from '../walk/file.js';
import { type Answers, answersHold, outsideOf, recording } from './outside.js';
import { type FileKey, loaded, placeOf, sourceOfFile } from './requires.js';
import { configOf } from './settings.js';

interface Walk extends WalkedFile {
  config: LintConfig;
  /** What it asked of other files. */
  answers: Answers;
}

/** A file's forms. Those that an earlier version has are walked again only if what they asked has another answer. */
export const walk: QueryOf<Walk | undefined> = query({
  name: 'walk',
  *compute(snapshot, key, versions): Steps<Walk | undefined> {
    const source = sourceOfFile(snapshot, key);
    if (!source) return undefined;
    const { path, text } = source;
    const config = configOf(snapshot, placeOf(key));
    const base = versions.find((version) => version?.text === text) ?? versions[0];
    const outsideHolds = base?.config === config && answersHold(base.answers, snapshot, key, config);
    // The forms that are taken over unasked still depend on what they asked before.
    const answers: Answers = new Map(outsideHolds ? base.answers : []);
    const outside = outsideOf(snapshot, key, text, config, {
      sectionsIn: (files, namespace, withLoaded) =>
        partsIn(snapshot, files, namespace, { withLoaded, before: key }).map(({ section }) => section),
      preparing: (file) => snapshot.preparing(exported, file),
    });
    const earlier = base && { forms: base.forms, outsideHolds };
    const file = yield* walkFile(path, text, snapshot.inputs.syntax, recording(outside, answers), earlier);
    return { ...file, config, answers };
  },
  // Forms weigh some ten times their text.
  memory: { weigh: (file) => file?.text.length ?? 0, limit: 16 * MB, inPassing: 2 * MB },
});

/** What other files may know of a file. They must not read its offsets, which the digest leaves out. */
export interface Exports extends Omit<FileSummary, 'text' | 'position'> {
  size: number;
}

export const NOWHERE = { start: 0, end: 0, path: '', form: undefined };

export const plain = (metadata: object) =>
  Object.keys(metadata).length > 0
    ? inspect(metadata, { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity })
    : '';

/** All of a definition but its place. Code that uses it can break only when this changes. */
export const signatureOf = (definition: PlacedDefinition): string =>
  JSON.stringify({ ...definition, ...NOWHERE, doc: undefined, metadata: plain(definition.metadata) });

const sectionDigest = ({ namespace, mappings, makesNames, vars }: Section) =>
  JSON.stringify([
    { ...namespace, ...NOWHERE, metadata: plain(namespace.metadata), requires: [], imports: [] },
    namespace.form !== undefined,
    mappings.libraries.map((library) => ({ ...library, ...NOWHERE, refers: [...library.refers] })),
    [...mappings.imports.values()].flat().map((imported) => ({ ...imported, ...NOWHERE })),
    makesNames,
    [...vars.keys()],
  ]);

export const exported: QueryOf<Exports | undefined> = query({
  name: 'exports',
  *compute(snapshot, key): Steps<Exports | undefined> {
    const file = yield* snapshot.getting(walk, key);
    if (!file) return undefined;
    const { path, runtimes, isData, problem, sections, definitions, text } = file;
    return { path, runtimes, isData, problem, sections, definitions, size: text.length };
  },
  digest: (file) =>
    file
      ? digestOf(
          [file.problem, ...file.sections.map(sectionDigest), ...file.definitions.map(signatureOf)].join(),
        )
      : '',
  memory: { weigh: (file) => file?.size ?? 0, limit: 8 * MB, inPassing: 4 * MB },
});

/** What a file defines, and where, as plain data. */
export interface Outline {
  problem: string | undefined;
  isData: boolean;
  namespaces: Namespace[];
  definitions: Defined[];
  size: number;
}

export const outline = query<Outline | undefined>({
  name: 'outline',
  *compute(snapshot, path): Steps<Outline | undefined> {
    const file = yield* snapshot.getting(walk, path);
    if (!file) return undefined;
    const { problem, isData, sections, definitions, text } = file;
    const namespaces = sections.map(({ namespace }) => namespace);
    return { problem, isData, namespaces, definitions, size: text.length };
  },
  memory: { weigh: (file) => file?.size ?? 0, limit: 32 * MB, inPassing: MB },
  isStored: true,
});

/** A namespace's stretch of one file. */
export interface Part {
  key: FileKey;
  file: Omit<Exports, 'size'>;
  section: Section;
}

interface PartOptions {
  withLoaded?: boolean;
  /** A file that is being walked. If it is among the loaded ones, it sees only those before it. */
  before?: FileKey;
  /** A file that is at hand. */
  own?: WalkedFile;
}

/** The parts of a namespace in some of its files, and in those that they load. */
export function partsIn(
  snapshot: Snapshot,
  files: readonly FileKey[],
  namespace: string,
  { withLoaded = true, before, own }: PartOptions = {},
): Part[] {
  const parts: Part[] = [];
  const queue = new Set(files);
  for (const key of queue) {
    if (key === before) break;
    const file = key === own?.path ? own : snapshot.unlessCyclic(exported, key);
    for (const section of file?.sections ?? []) {
      if (!file || section.namespace.name !== namespace) continue;
      parts.push({ key, file, section });
      for (const name of withLoaded ? section.namespace.loads : [])
        queue.add(loaded(snapshot, name, namespace, key) ?? key);
    }
  }
  return parts;
}
