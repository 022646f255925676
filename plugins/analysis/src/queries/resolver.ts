import type { Snapshot } from '../db/snapshot.js';
import { remembered } from '../remembered.js';
import type { Lookup, NameId } from '../service.js';
import { bundledVars, DEFAULT_IMPORTS, type Runtime } from '../tables/runtime.js';
import { isKeyword, type LibraryFact, type NameUse, type OpaqueCall } from '../walk/facts.js';
import type { PlacedDefinition, PlacedForm, Section, WalkedFile } from '../walk/file.js';
import { demunged, split } from '../walk/names.js';
import { overlap, runtimesOn } from '../walk/platforms.js';
import { isNamedFor, required } from './requires.js';
import { type Part, partsIn } from './walk.js';

/** Where a use stands: enough of a form to resolve its names. */
export type Site = Pick<PlacedForm, 'start' | 'section'>;

/** The macro around a bare symbol that may have made it a local. */
export function hiddenBy({ name, qualifier, start, around }: NameUse): OpaqueCall | undefined {
  for (let call = qualifier ? undefined : around.call; call; call = call.head.around.call)
    if (call.suspects?.has(name) || call.methods?.has(start)) return call;
  return undefined;
}

interface KnownName extends Record<Runtime, Lookup | undefined> {
  qualifier: string | undefined;
  platform: string | undefined;
  section: Section;
  /** Whether its meaning is the same at every place. Only then are the targets and the lookups kept. */
  isFixed: boolean;
  targets: NameId[] | undefined;
  /** The same name with another qualifier, platform or section. */
  next: KnownName | undefined;
}

/** Tells what the names in one file mean, across files. */
export class Resolver {
  private readonly parts = new Map<string, Part[]>();
  private readonly ownParts = new Map<Section, Part[]>();
  private readonly names = new Map<string, KnownName>();

  constructor(
    readonly snapshot: Snapshot,
    readonly file: WalkedFile,
  ) {}

  /** The parts of a namespace as this file would load it. */
  partsOf(namespace: string): Part[] {
    return remembered(this.parts, namespace, () => {
      const { snapshot, file } = this;
      const own = file.sections.some((section) => section.namespace.name === namespace) ? [file.path] : [];
      const others = required(snapshot, namespace, file.path).filter((key) => key !== file.path);
      return partsIn(snapshot, [...own, ...others], namespace, { own: file });
    });
  }

  /** The parts whose vars a section sees by their bare names: not those of a namesake in another module. */
  siblingsOf(section: Section): Part[] {
    return remembered(this.ownParts, section, () => {
      const { name, declared, form } = section.namespace;
      if (!declared && form) return this.partsOf(name);
      // A file that another loads may repeat its `ns`.
      const { snapshot, file } = this;
      const loaders = declared && !isNamedFor(file.path, name) ? required(snapshot, name, file.path) : [];
      const loading = partsIn(
        snapshot,
        loaders.filter((key) => key !== file.path),
        name,
        { own: file },
      );
      return loading.some(({ key }) => key === file.path)
        ? loading
        : partsIn(snapshot, [file.path], name, { own: file });
    });
  }

  ownDefinitions(name: string, section: Section): PlacedDefinition[] {
    const parts = this.siblingsOf(section);
    return parts.length === 1
      ? (section.vars.get(name) ?? [])
      : parts.flatMap((part) => part.section.vars.get(name) ?? []);
  }

  /** Whether a definition has taken its name over by the time that a use is compiled. */
  precedes(definition: PlacedDefinition, use: NameUse, site: Site): boolean {
    // A syntax quote is resolved as it is read.
    const from = use.role === 'template' ? definition.form.end : definition.start;
    return definition.path !== this.file.path || from <= site.start + use.start;
  }

  /** The vars of other namespaces that a bare name stands for. */
  referred(name: string, { mappings }: Section, platform: string | undefined): NameId[] {
    const runtimes = runtimesOn(platform, this.file.runtimes);
    const offers = (namespace: string) =>
      runtimes.some((runtime) => bundledVars(namespace, runtime)?.get(name)?.private === false) ||
      this.partsOf(namespace).some(({ section }) =>
        section.vars.get(name)?.some((one) => !one.private && !one.dormant),
      );
    return mappings.referred(name, platform, offers);
  }

  /** A name in code means the same all through its section, unless the section defines it. */
  targets(use: NameUse, site: Site): NameId[] {
    if (use.role !== 'code') return this.resolve(use, site);
    const known = this.knownAt(use, site);
    if (known.targets) return known.targets;
    const targets = this.resolve(use, site);
    if (known.isFixed) known.targets = targets;
    return targets;
  }

  /** What has been worked out for the uses of one name, with one qualifier and platform, in a section. */
  knownAt({ name, qualifier, around: { platform } }: NameUse, { section }: Site): KnownName {
    const first = this.names.get(name);
    for (let known = first; known; known = known.next)
      if (known.qualifier === qualifier && known.platform === platform && known.section === section)
        return known;
    const isFixed = qualifier !== undefined || this.ownDefinitions(name, section).length === 0;
    const known = {
      qualifier,
      platform,
      section,
      isFixed,
      next: first,
      targets: undefined,
      clj: undefined,
      cljs: undefined,
    };
    this.names.set(name, known);
    return known;
  }

  private resolve(use: NameUse, site: Site): NameId[] {
    const { name, qualifier, role, around } = use;
    const { mappings, namespace } = site.section;
    const qualified = (alias: string) =>
      mappings.namespacesFor(alias, around.platform).map((full) => `${full}/${name}`);
    if (isKeyword(use)) {
      if (role === 'keyword') return [qualifier ? `:${qualifier}/${name}` : `:${name}`];
      return (qualifier ? qualified(qualifier) : [`${namespace.name}/${name}`]).map((full) => `:${full}`);
    }
    switch (role) {
      case 'member':
        return [];
      case 'namespace':
        return qualifier
          ? [`${qualifier}.${name}`]
          : mappings.aliases.has(name) && !this.isLibspec(use, site)
            ? mappings.namespacesFor(name, around.platform)
            : [name];
      case 'refer':
        return [`${qualifier === 'cljs.core' ? 'clojure.core' : qualifier}/${name}`];
      case 'class':
        return qualifier
          ? [this.classIn(qualifier, name)]
          : mappings.aliases.has(name)
            ? []
            : this.bare(use, site);
      case 'method':
        return this.protocolsOf(use, site).map((protocol) => `${split(protocol)[0]}/${name}`);
      case 'definition':
        return [`${namespace.name}/${name}`];
      default:
        return qualifier ? qualified(qualifier) : this.bare(use, site);
    }
  }

  /** The protocol that a method body stands under, named as a var or as its interface. */
  protocolsOf(method: NameUse, site: Site): NameId[] {
    const [qualifier, name] = split(method.qualifier ?? '');
    const dot = qualifier ? -1 : name.lastIndexOf('.');
    const ids =
      dot > 0
        ? [this.classIn(name.slice(0, dot), name.slice(dot + 1))]
        : this.targets({ ...method, role: 'code', qualifier, name }, site);
    return ids.filter((id) => id.includes('/'));
  }

  /** Whether a bare name is that of a class or a JavaScript module. */
  namesHost(name: string, { mappings }: Section, runtime: Runtime): boolean {
    const platform = `:${runtime}`;
    if (mappings.imported(name, platform)) return true;
    if (runtime === 'clj') return DEFAULT_IMPORTS.has(name);
    // A JavaScript module may be required by a symbol too.
    const mayBeModule = ({ namespace, javascript, dormant }: LibraryFact) =>
      !dormant && (javascript || !(bundledVars(namespace, runtime) ?? this.partsOf(namespace)[0]));
    return (
      mappings.aliased(name, platform).some(mayBeModule) ||
      mappings.libraries.some(({ namespace }) => namespace === name)
    );
  }

  private isLibspec({ start }: NameUse, site: Site): boolean {
    const { namespace } = site.section;
    return [namespace, ...namespace.requires].some((one) => one.start === site.start + start);
  }

  /** A record, a type or a protocol of the project goes by its var's id, and any other class by its full name. */
  private classIn(hostPackage: string, name: string): NameId {
    const namespace = [demunged(hostPackage), hostPackage].find(
      (one) => !/^javax?\./.test(one) && this.partsOf(one).some(({ section }) => section.vars.has(name)),
    );
    return namespace ? `${namespace}/${name}` : `${hostPackage}.${name}`;
  }

  private bare(use: NameUse, site: Site): NameId[] {
    const { name, role, around } = use;
    const { section } = site;
    const own = `${section.namespace.name}/${name}`;
    const definitions = this.ownDefinitions(name, section);
    const imported = section.mappings.imported(name, around.platform);
    const outside = imported
      ? [this.classIn(imported.package, name)]
      : this.referred(name, section, around.platform);
    const byDefault = this.file.runtimes.includes('clj') ? DEFAULT_IMPORTS.get(name) : undefined;
    if (outside.length === 0 && definitions.length === 0 && byDefault) return [byDefault];
    if (outside.length === 0) return definitions.length > 0 || role === 'template' ? [own] : [];
    const takesOver = (definition: PlacedDefinition) =>
      definition.kind !== 'presumed' &&
      !definition.dormant &&
      overlap(definition.platform, around.platform) &&
      this.precedes(definition, use, site);
    return definitions.some(takesOver) ? [own] : outside;
  }
}
