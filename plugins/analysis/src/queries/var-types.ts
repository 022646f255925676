import { isOnly, splitSymbol } from 'replwright/plugin';
import type { SyntaxNode } from 'replwright/services';
import { codeOf } from '../calls/code.js';
import type { Call, Code } from '../calls/types.js';
import { digestOf } from '../db/query.js';
import { query } from '../db/snapshot.js';
import { MB } from '../inputs/text.js';
import type { Steps } from '../pace.js';
import { remembered } from '../remembered.js';
import { bundledVars, DEFAULT_IMPORTS, type Runtime } from '../tables/runtime.js';
import { tabledFunctions } from '../types/bundled.js';
import { Inference, type Outside } from '../types/infer.js';
import { replacedIn } from '../types/replaced.js';
import type { Overload, ValueType } from '../types/types.js';
import { FUNCTION, type Known, ofClass, ofKinds, trimmed, union } from '../types/values.js';
import type { PlacedForm } from '../walk/file.js';
import { runtimesOn } from '../walk/platforms.js';
import { javaOf } from './java.js';
import { Resolver } from './resolver.js';
import { walk } from './walk.js';

const PRIMITIVE = /^(long|int|short|byte|double|float|boolean|char)s?$|^objects$/;
const LEVELS = 3;

const functionWith = (arities: readonly Overload[] | undefined, result?: ValueType): ValueType =>
  arities?.length
    ? { ...FUNCTION, arities: arities.map(({ required, variadic }) => ({ required, variadic, result })) }
    : FUNCTION;

const untabled = new Map<object, ValueType>();

/** The table speaks for ClojureScript's namespaces too. Null for a var that is not bundled. */
function bundledType(id: string, runtime: Runtime): Known | null {
  const tabled = tabledFunctions().get(id);
  if (tabled || !id.startsWith('cl')) return tabled ?? null;
  const [namespace = '', name] = splitSymbol(id);
  const vars = bundledVars(namespace, runtime);
  const known = vars?.get(name);
  if (!known?.arities || known.macro) return vars ? undefined : null;
  return remembered(untabled, known, () => functionWith(known.arities));
}

/** The types in a form, given those of the vars that are not bundled. */
export function inferenceOf(
  { file, snapshot }: Resolver,
  { section }: PlacedForm,
  code: Code,
  varType: (id: string, runtimes: readonly Runtime[]) => Known,
): Inference {
  const runtimes = runtimesOn(code.platform, file.runtimes);
  const runtime = runtimes[0] ?? 'clj';
  const outside: Outside = {
    varType(id) {
      const bundled = bundledType(id, runtime);
      return bundled === null ? varType(id, runtimes) : bundled;
    },
    hintOn: (node) => snapshot.inputs.syntax.metadata(node).get(':tag')?.value?.text,
    javaClass: (name) => (runtimes.includes('cljs') ? undefined : javaOf(snapshot, file.path).find(name)),
    classNamed(hint) {
      if (runtime !== 'clj' || !/^[\w.$]+$/.test(hint)) return undefined;
      if (hint.includes('.') || PRIMITIVE.test(hint)) return hint;
      const imported = section.mappings.imported(hint, code.platform);
      if (imported) return `${imported.package}.${hint}`;
      const isOwn = section.vars.get(hint)?.some(({ kind }) => kind === 'class');
      return isOwn ? `${section.namespace.name}/${hint}` : DEFAULT_IMPORTS.get(hint);
    },
  };
  return new Inference(code, outside);
}

/**
 * The types of one file's vars. Each rests only on what is bundled and on the forms above it, so that there are no
 * cycles, and a write changes no type in another file.
 */
export class OwnTypes {
  private readonly types = new Map<string, Known>();
  private byId: Map<string, PlacedForm | undefined> | undefined;
  private asVars: Set<string> | undefined;
  private replaced: Set<string> | undefined;
  private nodes: readonly SyntaxNode[] | undefined;

  constructor(private readonly resolver: Resolver) {}

  /** The form that defines each var, unless several do. */
  get forms(): ReadonlyMap<string, PlacedForm | undefined> {
    if (this.byId) return this.byId;
    const forms = new Map<string, PlacedForm | undefined>();
    for (const form of this.resolver.file.forms)
      for (const { id, makesVar, dormant, definer } of form.definitions)
        if (makesVar && !dormant && definer !== 'declare')
          forms.set(id, forms.has(id) && forms.get(id) !== form ? undefined : form);
    this.byId = forms;
    return forms;
  }

  of(id: string): Known {
    const form = this.forms.get(id);
    return form && remembered(this.types, id, () => trimmed(this.definedBy(form, id), LEVELS));
  }

  /** Whether the file gives a var of some name another value, as `with-redefs` does. */
  replaces(name: string): boolean {
    const { file, snapshot } = this.resolver;
    this.replaced ??= replacedIn(file.forms, snapshot.inputs.syntax);
    return this.replaced.has(name);
  }

  private definedBy(form: PlacedForm, id: string): Known {
    const definitions = form.definitions.filter((one) => one.id === id);
    const [definition] = definitions;
    if (
      !definition ||
      definitions.some(({ exact, metadata }) => !exact || metadata.dynamic || metadata.redef)
    )
      return undefined;
    const { kind, name, owner } = definition;
    if (this.replaces(name)) return undefined;
    const arities = definitions.flatMap((one) => one.arities ?? []);
    if (kind === 'method' || kind === 'constructor') {
      const result = kind === 'constructor' && owner ? ofClass(owner, { exact: true }) : undefined;
      return arities.length > 0 ? functionWith(arities, result) : FUNCTION;
    }
    if (kind === 'value' ? this.mayBeAltered(name) : kind !== 'function' && kind !== 'multimethod')
      return undefined;
    const { resolver } = this;
    const above = (other: string) =>
      (this.forms.get(other)?.index ?? Infinity) < form.index ? this.of(other) : undefined;
    const found = codeOf(resolver, form, resolver.snapshot.inputs.syntax, this.nodeOf(form)).flatMap((code) =>
      code.calls
        .filter(({ node }) => definitions.some((one) => one.form.start === node.start))
        .map((call) => (call.sure ? madeBy(call, inferenceOf(resolver, form, code, above)) : undefined)),
    );
    const [first] = found;
    if (found.every((type) => type === first || JSON.stringify(type) === JSON.stringify(first))) return first;
    // The platforms differ, and a caller may be meant for any of them.
    return kind === 'function' ? functionWith(arities) : settled(found.reduce(union));
  }

  private nodeOf({ index }: PlacedForm) {
    const { snapshot, file } = this.resolver;
    this.nodes ??= snapshot.inputs.syntax.parse(file.text).forms;
    return this.nodes[index];
  }

  /** Whether the file takes the var itself, as `alter-var-root` does, or sets it. */
  private mayBeAltered(name: string): boolean {
    this.asVars ??= new Set(
      [...this.resolver.file.text.matchAll(/(?:#'|\((?:var|set!)\s+)(?:[^\s()/]+\/)?([^\s()[\]{}]+)/g)].map(
        ([, taken = '']) => taken,
      ),
    );
    return this.asVars.has(name);
  }
}

/** The type of what a `def`, a `defn` or a `defmulti` defines. */
function madeBy({ coreForm, bodies, args, runtimes }: Call, types: Inference): Known {
  const hint = args[0] && types.hintOn(args[0]);
  if (coreForm === 'def' || coreForm === 'defonce') {
    const value = args.at(-1);
    const type = settled(types.typeOf(value));
    // The hint of a function, or of another name for one, is that of its result.
    return isOnly(type, 'function') || value?.kind === 'symbol' ? type : types.hinted(type, hint);
  }
  if (coreForm === 'defmulti') {
    // A dispatch function in ClojureScript may leave its last parameters out.
    const dispatch = args.slice(1).find(({ kind }) => kind !== 'string' && kind !== 'map');
    return runtimes.includes('cljs') ? FUNCTION : functionWith(types.typeOf(dispatch)?.arities);
  }
  const type = coreForm?.startsWith('defn') ? types.functionOf(bodies) : undefined;
  return (
    type && {
      ...type,
      arities: type.arities?.map((one) => ({ ...one, result: types.hinted(one.result, hint) })),
    }
  );
}

/** A flag or an empty map at the top level is there to be changed, by hand or by another file. */
function settled(type: Known): Known {
  if (isOnly(type, 'nil')) return undefined;
  if (type?.kinds.includes('boolean')) return ofKinds(type.kinds);
  return type?.keys && Object.keys(type.keys).length === 0 ? ofKinds(type.kinds) : type;
}

interface FileTypes {
  /** By the ids of the vars. */
  types: ReadonlyMap<string, ValueType>;
  /** That of the file's text, which the types keep alive as they hold slices of it. */
  size: number;
}

const varTypes = query<FileTypes>({
  name: 'varTypes',
  *compute(snapshot, key): Steps<FileTypes> {
    const file = yield* snapshot.getting(walk, key);
    const types = new Map<string, ValueType>();
    const own = file && new OwnTypes(new Resolver(snapshot, file));
    for (const id of own?.forms.keys() ?? []) {
      const type = own?.of(id);
      if (type) types.set(id, type);
      yield;
    }
    return { types, size: file?.text.length ?? 0 };
  },
  digest: ({ types }) => digestOfTypes([...types]),
  memory: { weigh: ({ size }) => size, limit: 4 * MB },
});

/** A need's words and kinds stand for the rest of it. */
const brief = (key: string, value: unknown): unknown =>
  key === 'script' || key === 'tolerated' ? undefined : value;

export const digestOfTypes = (types: unknown): string => digestOf(JSON.stringify(types, brief) ?? '');

/** The types of the vars that one file's code uses. */
export class UsedTypes {
  private readonly own: OwnTypes;
  private readonly types = new Map<readonly Runtime[], Map<string, Known>>();

  constructor(
    private readonly resolver: Resolver,
    /** Only a few forms are checked, so that most of the file's own types are not needed. */
    private readonly isPartial: boolean,
  ) {
    this.own = new OwnTypes(resolver);
  }

  readonly of = (id: string, runtimes: readonly Runtime[]): Known => {
    const known = remembered(this.types, runtimes, () => new Map<string, Known>());
    return remembered(known, id, () => this.find(id, runtimes));
  };

  private find(id: string, runtimes: readonly Runtime[]): Known {
    const { resolver } = this;
    const [namespace = '', name] = splitSymbol(id);
    const [part, twin] = resolver
      .partsOf(namespace)
      .filter(
        ({ file, section }) => section.vars.has(name) && runtimes.some((one) => file.runtimes.includes(one)),
      );
    if (!part || twin || this.own.replaces(name)) return undefined;
    if (this.isPartial && part.key === resolver.file.path) return this.own.of(id);
    return resolver.snapshot.get(varTypes, part.key).types.get(id);
  }
}
