import type { Snapshot } from '../db/snapshot.js';
import type { Steps } from '../pace.js';
import type { Defined, NameId, Reference } from '../service.js';
import { addTo, isKeyword, makesVar, type NameUse } from '../walk/facts.js';
import { referredAs, type WalkedFile } from '../walk/file.js';
import { munged, split } from '../walk/names.js';
import { anyName, anySymbol, both, type Clue, reaching, TERMS } from './clues.js';
import { sourceAt } from './files.js';
import { meanings, storedUses } from './meanings.js';
import { type Use, useOf } from './references.js';
import { Resolver } from './resolver.js';
import { outline, walk } from './walk.js';

/** True for a reference as it stands, a sentence for one in doubt, and false for none. */
type Judgement = boolean | string;

/** Finds the references to one thing. */
export interface Search {
  readonly clue: Clue;
  /** Each use that may be one has one of these as its name, or as a part of its qualifier or of a target. */
  readonly words: readonly string[];
  /** Spares resolving the other uses of a file. */
  candidatesIn(file: WalkedFile): (use: NameUse) => boolean;
  judge(use: Use, text: () => string): Judgement;
}

const isNamed = (names: readonly string[]) => {
  const wanted = new Set(names);
  return ({ name }: NameUse) => wanted.has(name);
};

/** From the index, or else from a walk. */
function* usesIn(snapshot: Snapshot, path: string, search: Search): Steps<Use[]> {
  const known = snapshot.knownDigest(meanings, path) && snapshot.known(outline, path);
  const texts = search.words.map((word) => JSON.stringify(word).slice(1, -1));
  const stored = known && storedUses(snapshot, path, known, texts);
  if (stored) return stored;
  const file = yield* snapshot.getting(walk, path);
  if (!file) return [];
  const resolver = new Resolver(snapshot, file);
  const isCandidate = search.candidatesIn(file);
  return file.forms.flatMap((form) =>
    form.walked.facts.uses.filter(isCandidate).map((use) => useOf(resolver, use, form)),
  );
}

/** In the order of the text. A form with reader conditionals is read several times, and reported once. */
export function* referencesIn(snapshot: Snapshot, path: string, search: Search): Steps<Reference[]> {
  const text = () => sourceAt(snapshot, path)?.text ?? '';
  const readings = new Map<number, Use[]>();
  for (const use of yield* usesIn(snapshot, path, search)) addTo(readings, use.reference.start, use);
  const found: Reference[] = [];
  for (const uses of readings.values()) {
    const accepted = uses.flatMap((use) => {
      const verdict = search.judge(use, text);
      return verdict === true ? use.reference : verdict ? { ...use.reference, doubt: verdict } : [];
    });
    const reference = accepted.find(({ doubt }) => !doubt) ?? accepted.at(-1);
    if (!reference) continue;
    if (reference.platform) {
      // Read for one platform a symbol may mean one thing, and for another something else.
      const twins = uses.map((use) => use.reference).filter(({ role }) => role === reference.role);
      reference.targets = [...new Set([reference, ...twins].flatMap(({ targets }) => targets))];
      if ([':clj', ':cljs'].every((platform) => twins.some((twin) => twin.platform === platform)))
        reference.platform = undefined;
    }
    found.push(reference);
  }
  return found.sort((a, b) => a.start - b.start);
}

/** For the uses of some names, whatever they mean. */
export function nameSearch(
  names: readonly string[],
  clue: Clue,
  judge: (use: Reference) => Judgement,
): Search {
  return {
    clue,
    words: names,
    candidatesIn: () => isNamed(names),
    judge: ({ reference }) => names.includes(reference.name) && judge(reference),
  };
}

export function keywordSearch(id: NameId): Search {
  const [namespace, name] = split(id.slice(1));
  return {
    clue: {
      ...both(anyName(name), reaching(namespace)),
      terms: [TERMS.use(id)],
      hints: [TERMS.unsure(name)],
    },
    words: [name],
    candidatesIn: () => isNamed([name]),
    judge({ reference }, text) {
      const { role, targets, start, form } = reference;
      if (isKeyword(reference)) return targets.includes(id);
      if (reference.name !== name || (role !== 'quoted' && role !== 'template')) return false;
      const before = text().slice(Math.max(form.start, start - 1000), start);
      return /[:/]keys!?[\s,~']*\[[^[\]]*$/.test(before) && 'quoted code may destructure it';
    },
  };
}

export function namespaceSearch(namespace: string): Search {
  const prefixes = [`${namespace}/`, `:${namespace}/`];
  return {
    clue: { ...reaching(namespace), terms: [TERMS.namespace(namespace)], hints: [TERMS.unsure(namespace)] },
    words: [namespace, munged(namespace)],
    candidatesIn:
      () =>
      ({ qualifier, role }) =>
        qualifier !== undefined || role === 'namespace' || role === 'quoted' || role === 'auto-keyword',
    judge({ reference: { role, qualifier, name, targets } }) {
      if (role === 'namespace') return targets.includes(namespace);
      if (role === 'quoted' && !qualifier) return name === namespace;
      if (role === 'class') return qualifier === munged(namespace) || qualifier === namespace;
      if (role === 'refer' || role === 'method' || (!qualifier && role !== 'auto-keyword')) return false;
      return targets.some((target) => prefixes.some((prefix) => target.startsWith(prefix)));
    },
  };
}

/** Finds the references to a var or a class. `defined` are the definitions of the id itself. */
export class VarSearch implements Search {
  private readonly namespace: string;
  private readonly name: string;
  private readonly kinds: Set<string>;
  /** With the constructors of a class. */
  private readonly ids: NameId[];
  /** The protocols that declare it as a method. */
  private readonly protocols: NameId[];
  /** Whether it is also a class of the host, or a member of one. */
  private readonly isMember: boolean;
  readonly words: string[];
  readonly clue: Clue;

  /** A file with one of the `otherWords` is searched although it lacks the name. */
  constructor(id: NameId, defined: readonly Defined[], otherWords: string[] = []) {
    const [namespace = '', name] = split(id);
    this.namespace = namespace;
    this.name = name;
    this.kinds = new Set(defined.filter(makesVar).map(({ kind }) => kind));
    this.ids = ['', ...(this.kinds.has('class') ? ['->', 'map->'] : [])].map(
      (prefix) => `${namespace}/${prefix}${name}`,
    );
    this.protocols = defined.flatMap(({ kind, owner }) => (kind === 'method' && owner) || []);
    this.isMember = ['method', 'protocol', 'class'].some((kind) => this.kinds.has(kind));
    const ids = [...this.ids, ...this.protocols];
    this.words = [...new Set([...ids.map((one) => split(one)[1]), this.isMember ? munged(name) : name])];
    const written = this.words.filter((one) => one === name || !one.endsWith(`->${name}`));
    this.clue = {
      ...both(anySymbol(...written, ...otherWords), reaching(namespace)),
      terms: ids.map(TERMS.use),
      hints: [name, munged(name)].map(TERMS.unsure),
    };
  }

  candidatesIn(file: WalkedFile): (use: NameUse) => boolean {
    const ids = [...this.ids, ...this.protocols];
    return isNamed([
      ...this.words,
      ...referredAs(file, (namespace, name) => ids.includes(`${namespace}/${name}`)),
    ]);
  }

  judge(use: Use, text: () => string): Judgement {
    const { role, name, targets } = use.reference;
    const { kinds } = this;
    if (isKeyword(use.reference) || role === 'namespace') return false;
    if (role === 'extension')
      return (
        targets.some((target) => this.protocols.includes(target)) &&
        'extend is given a map that is made elsewhere'
      );
    const isHosts = this.isMember && name !== this.name && name === munged(this.name);
    if (isHosts && role === 'method' && targets.includes(`${this.namespace}/${name}`))
      return "the host's spelling of it";
    if (targets.some((target) => this.ids.includes(target)))
      return (
        role !== 'method' ||
        kinds.size === 0 ||
        kinds.has('method') ||
        kinds.has('presumed') ||
        kinds.has('export')
      );
    return (name === this.name || isHosts) && this.judgeUnresolved(use, text);
  }

  private judgeUnresolved({ reference: { role, doubt }, unresolved }: Use, text: () => string): Judgement {
    const { namespace, kinds } = this;
    if (!unresolved) return false;
    if (role === 'class' || role === 'member' || role === 'method')
      return (
        this.isMember &&
        (role === 'class') !== kinds.has('method') &&
        (text().includes(namespace) || text().includes(munged(namespace))) &&
        'a class or method of the same name'
      );
    if (unresolved.isIncidental) return false;
    // A var that a macro makes has no definition to be found.
    const isEvaluated = role === 'code' || role === 'implementation';
    if (isEvaluated && kinds.size === 0 && unresolved.origins.includes(namespace) && !doubt) return true;
    if (!text().includes(namespace)) return false;
    // Either a local of that macro's, or a name that it looks up for itself.
    return (
      role === 'quoted' || (unresolved.macro !== undefined && `only ${unresolved.macro} knows what it means`)
    );
  }
}
