import { isClassName, splitSymbol } from 'replwright/plugin';
import { loaded, requiredInProject, sourceOfFile } from '../queries/requires.js';
import { hiddenBy, type Resolver, type Site } from '../queries/resolver.js';
import { exported, type Part, walk } from '../queries/walk.js';
import type { Arity, NameId } from '../service.js';
import { bundledVars, type Runtime } from '../tables/runtime.js';
import type { NameUse, OpaqueCall } from '../walk/facts.js';
import type { PlacedDefinition, PlacedForm } from '../walk/file.js';
import { CORE, isHost } from '../walk/names.js';
import { FEATURES, overlap } from '../walk/platforms.js';
import type { Lookup } from './rule.js';

const UNKNOWN: Lookup = { state: 'unknown' };

/** ClojureScript also sees the macros that are defined for the JVM. */
function definitionsOn(runtime: Runtime, parts: Part[], name: string): PlacedDefinition[] {
  const found: PlacedDefinition[] = [];
  for (const { file, section } of parts) {
    for (const definition of section.vars.get(name) ?? []) {
      const { kind, dormant, platform } = definition;
      const isOwn = file.runtimes.includes(runtime) && overlap(platform, FEATURES[runtime]);
      if (!dormant && (isOwn || (runtime === 'cljs' && (kind === 'macro' || kind === 'export'))))
        found.push(definition);
    }
  }
  return found;
}

/** Whether a macro around a bare symbol may have made it a local: it is handed that name somewhere. */
export function mayBeBound(use: NameUse, { walked }: PlacedForm): boolean {
  if (use.qualifier || !use.around.call) return false;
  const calls = new Set<OpaqueCall | undefined>();
  for (let call: OpaqueCall | undefined = use.around.call; call; call = call.head.around.call)
    calls.add(call);
  const isHanded = (other: NameUse) =>
    other.name === use.name &&
    other.role === 'code' &&
    other.start !== use.start &&
    other.manner === 'operand' &&
    other.args === undefined &&
    calls.has(other.around.call);
  return hiddenBy(use) !== undefined || walked.facts.uses.some(isHanded);
}

/** Whether an unknown top-level macro may define a name, since it is given that name or a part of it. */
export function isHandedToMacro(
  { snapshot }: Resolver,
  parts: Part[],
  name: string,
  except?: NameUse,
): boolean {
  const word = name.toLowerCase();
  const derives = (one: PlacedDefinition) =>
    // A macro that is unknown, or only resembles `def` or `deftype`, may make a record.
    ((one.kind === 'presumed' || !one.exact) && name.endsWith(`->${one.name}`)) ||
    (one.kind === 'presumed' &&
      name !== one.name &&
      one.name.length > 2 &&
      word.includes(one.name.toLowerCase()));
  const hands = (use: NameUse, uses: NameUse[]) =>
    use.name === name &&
    !use.qualifier &&
    use.around.call?.topLevel &&
    !use.around.dormant &&
    (use.manner === 'operand' || hiddenBy(use)) &&
    !(use.start === except?.start && uses.includes(except));
  return parts.some(
    ({ key, file }) =>
      file.definitions.some(derives) ||
      (sourceOfFile(snapshot, key)?.text.includes(name) &&
        snapshot
          .get(walk, key)
          ?.forms.some(({ walked: { facts } }) => facts.uses.some((use) => hands(use, facts.uses)))),
  );
}

/** Whether a namespace may have names of any kind that its source does not show. */
export const isOpen = ({ snapshot }: Resolver, parts: Part[]): boolean =>
  parts.some(
    ({ key, file, section: { makesNames, namespace } }) =>
      makesNames ||
      file.problem !== undefined ||
      namespace.loads.some((load) => {
        const other = loaded(snapshot, load, namespace.name, key);
        return !other || !snapshot.get(exported, other);
      }),
  );

function aritiesOf(
  resolver: Resolver,
  definitions: PlacedDefinition[],
  runtime: Runtime,
  depth: number,
): Arity[] | undefined {
  const found: Arity[] = [];
  for (const { kind, origin, exact, metadata, arities } of definitions) {
    if (kind === 'declaration') continue;
    const original = origin && depth < 8 ? lookUpVar(resolver, origin, runtime, depth + 1) : undefined;
    const own =
      original?.state === 'var' ? original.arities : exact && !metadata.dynamic ? arities : undefined;
    if (!own) return undefined;
    found.push(...own);
  }
  return found.length > 0 ? found : undefined;
}

function varOf(
  resolver: Resolver,
  id: NameId,
  definitions: PlacedDefinition[],
  runtime: Runtime,
  depth = 0,
): Lookup {
  const bodies = definitions.filter(({ kind }) => kind !== 'declaration');
  const isPrivate = bodies.length > 0 && bodies.every((one) => one.private && one.kind !== 'presumed');
  return { state: 'var', id, private: isPrivate, arities: aritiesOf(resolver, definitions, runtime, depth) };
}

export function lookUpVar(resolver: Resolver, id: NameId, runtime: Runtime, depth = 0): Lookup {
  const [namespace = '', name] = splitSymbol(id);
  const bundled = bundledVars(namespace, runtime);
  const known = bundled?.get(name);
  if (known) return { state: 'var', id, private: known.private, arities: known.arities };
  const parts = resolver.partsOf(namespace);
  const definitions = definitionsOn(runtime, parts, name);
  if (definitions.length > 0) return varOf(resolver, id, definitions, runtime, depth);
  // What the JVM defines by other means than `defmacro` may be a macro all the same.
  const mayBeMacro = ({ section }: Part) =>
    section.vars.get(name)?.some(({ kind }) => kind === 'presumed' || kind === 'value');
  if (runtime === 'cljs' && parts.some(mayBeMacro)) return UNKNOWN;
  const isRead = parts.some(({ file }) => file.runtimes.includes(runtime));
  if (!(bundled ?? isRead) || isHandedToMacro(resolver, parts, name)) return UNKNOWN;
  return { state: 'absent', namespace, open: isOpen(resolver, parts) };
}

/** Whether this file, or one that it requires, may put a name into another namespace with `intern`. */
function isInterned(
  { snapshot, file }: Resolver,
  { section }: Site,
  namespace: string,
  name: string,
): boolean {
  const texts = section.mappings.libraries
    .flatMap((library) =>
      library.javascript ? [] : requiredInProject(snapshot, library.namespace, file.path),
    )
    .map((path) => sourceOfFile(snapshot, path)?.text ?? '');
  const quotes = (text: string, word: string) =>
    text
      .split(`'${word}`)
      .slice(1)
      .some((rest) => /^[\s)\]]/.test(rest));
  return [file.text, ...texts].some(
    (text) =>
      /[(/]intern\s/.test(text) &&
      (quotes(text, name) || (quotes(text, namespace) && !/[(/]intern\s+(\S+|\(.*?\))\s+'/.test(text))),
  );
}

const unlessInterned = (found: Lookup, resolver: Resolver, site: Site, name: string): Lookup =>
  found.state === 'absent' && isInterned(resolver, site, found.namespace, name) ? UNKNOWN : found;

function lookUpQualified(
  resolver: Resolver,
  { name, around }: NameUse,
  qualifier: string,
  site: Site,
  runtime: Runtime,
): Lookup {
  const { mappings, namespace: own } = site.section;
  const aliased = mappings
    .aliased(qualifier, FEATURES[runtime])
    .filter(({ dormant }) => !dormant || around.dormant);
  if (aliased.some(({ javascript }) => javascript)) return UNKNOWN;
  const namespace = aliased[0]?.namespace ?? qualifier;
  if (aliased.length === 0) {
    if (
      resolver.namesHost(qualifier, site.section, runtime) &&
      qualifier !== own.name &&
      !qualifier.includes('.') &&
      isClassName(qualifier)
    )
      return UNKNOWN;
    if (
      qualifier.includes('.')
        ? isHost(qualifier)
        : runtime === 'cljs' && (isHost(qualifier) || mappings.refers.has(qualifier))
    )
      return UNKNOWN;
    if (
      /^\d$/.test(name) ||
      (isClassName(qualifier) && resolver.ownDefinitions(qualifier, site.section).length > 0)
    )
      return UNKNOWN;

    const isRequired =
      qualifier === own.name ||
      qualifier === 'user' ||
      mappings.libraries.some((one) => one.namespace === qualifier);
    const isKnown = () =>
      bundledVars(qualifier, 'clj') ?? bundledVars(qualifier, 'cljs') ?? resolver.partsOf(qualifier)[0];
    if (!isRequired && !(qualifier.includes('.') && isKnown())) return { state: 'unqualified' };
  }
  const found = lookUpVar(resolver, `${namespace === 'cljs.core' ? CORE : namespace}/${name}`, runtime);
  // In a macro's own code, `cljs.core/x` is the JVM's namespace of that name.
  return (namespace === 'cljs.core' && runtime === 'clj') || qualifier === 'user'
    ? UNKNOWN
    : unlessInterned(found, resolver, site, name);
}

export function lookUp(resolver: Resolver, use: NameUse, site: Site, runtime: Runtime): Lookup {
  const { name, qualifier, role } = use;
  const { section } = site;
  if (role === 'refer' || role === 'export') {
    const [id] = resolver.targets(use, site);
    const javascript = section.mappings.libraries.some(
      (one) => one.javascript && one.namespace === qualifier,
    );
    // On the JVM, `cljs.core` has ClojureScript's macros.
    return id && !javascript && !(qualifier === 'cljs.core' && runtime === 'clj')
      ? unlessInterned(lookUpVar(resolver, id, runtime), resolver, site, name)
      : UNKNOWN;
  }
  if (qualifier) return role === 'class' ? UNKNOWN : lookUpQualified(resolver, use, qualifier, site, runtime);
  const own = definitionsOn(runtime, resolver.siblingsOf(section), name);
  const id = `${section.namespace.name}/${name}`;
  if (
    own.some(
      (definition) =>
        resolver.precedes(definition, use, site) || (runtime === 'cljs' && definition.kind === 'macro'),
    )
  )
    // In ClojureScript, a referred macro takes the calls of a function with its name.
    return runtime === 'cljs' && (section.mappings.refers.has(name) || section.namespace.name === 'cljs.core')
      ? UNKNOWN
      : varOf(resolver, id, own, runtime);
  const [referred] = resolver.referred(name, section, FEATURES[runtime]);
  if (referred) {
    const found = lookUpVar(resolver, referred, runtime);
    // What is wrong with a referred name is told once, where it is referred.
    return found.state === 'var' ? { ...found, private: false } : UNKNOWN;
  }
  if (resolver.namesHost(name, section, runtime) || bundledVars(section.namespace.name, runtime)?.has(name))
    return UNKNOWN;
  // ClojureScript's compiler resolves the private names of its core too.
  if (runtime === 'cljs' && own.length === 0 && bundledVars(CORE, runtime)?.get(name)?.private)
    return UNKNOWN;
  return own[0] ? { state: 'early', definition: own[0] } : { state: 'unresolved' };
}
