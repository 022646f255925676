import type { Range, SyntaxNode } from 'replwright/services';
import type { Arity, DefinedKind, Feature, Import, ReferenceRole, RequiredLibrary } from '../service.js';

// Offsets in this file count from the start of the top-level form, so that its facts outlive an edit above it.

export type Forms = readonly SyntaxNode[];

/** A call of what is, or may be, a macro that cannot be seen through. */
export interface OpaqueCall {
  head: NameUse;
  /** Set when it is known to be a macro. */
  macro: boolean;
  /** Outside any function or `def`, where a macro may define things. */
  topLevel: boolean;
  /** The names that stand where a macro would bind them, or that it is known to bind. */
  suspects: Set<string> | undefined;
  /** Where the names of what may be method bodies start. */
  methods: Set<number> | undefined;
}

/** What surrounds a stretch of code. */
export interface Surroundings {
  platform: Feature | undefined;
  /** Inside `(comment …)`. */
  dormant: boolean;
  /** The compiler may never look at it, as in metadata or under a tag. */
  unchecked: boolean;
  call: OpaqueCall | undefined;
}

/** How a name is used, beyond its role. */
export type UseKind =
  | 'plain'
  /** It is, or heads, an argument of `around.call`, which could make anything of it. */
  | 'operand'
  /** It stands for the var and not its value, so it may be private. */
  | 'var'
  /** A keyword in a `:keys` vector. */
  | 'destructured'
  /** A type hint, or a part of a longer symbol. It need not resolve. */
  | 'incidental';

/** A symbol that is no local, or a keyword. */
export interface NameUse {
  name: string;
  qualifier: string | undefined;
  /** Where the name starts. */
  start: number;
  /** Where the whole symbol or keyword starts. */
  from: number;
  role: ReferenceRole;
  args: number | undefined;
  manner: UseKind;
  impliedBy: Range | undefined;
  around: Surroundings;
}

/** What a macro does with one argument. */
export type ArgumentRole =
  | 'code'
  /** A vector as `let` takes. */
  | 'bindings'
  /** A name or a destructuring form, which the later arguments see. */
  | 'pattern'
  /** It defines a var of that name. */
  | 'name'
  /** The rest of a `fn`, from its parameters on. */
  | 'function';

/** What was learnt from a macro's own source. */
export interface MacroShape {
  /** For each arity that could be seen through. The last role of a variadic one is that of the rest. */
  arities: {
    required: number;
    variadic: boolean;
    roles: ArgumentRole[] | undefined;
    /** For each parameter, whether it only ends up under a quote. */
    quotes: boolean[];
  }[];
  /** The names that it writes into its caller's code, as `~'it`. */
  injects: string[];
  /** Whether it only quotes, ignores or rewrites its last argument, which then need not compile. */
  dropsCode: boolean;
  /** Whether it defines names that are not simply its arguments. */
  makesNames: boolean;
}

export interface DefinitionFact extends Range {
  name: string;
  kind: DefinedKind;
  definer: string;
  form: Range;
  label: string;
  private: boolean;
  metadata: Readonly<Record<string, unknown>>;
  doc: Range | undefined;
  arities: Arity[] | undefined;
  /** False where a macro only resembles the form that it was read as, so that the arities may differ. */
  exact: boolean;
  /** The protocol or the class, without its namespace. */
  owner: string | undefined;
  /** As written: the multimethod, the registered keyword, or what is re-exported. */
  subject: string | undefined;
  shape: MacroShape | undefined;
  unconditional: boolean;
  around: Surroundings;
}

export interface LocalFact extends Range {
  name: string;
  uses: number[];
  scope: Range;
}

export interface LibraryFact extends RequiredLibrary {
  /** `:refer-clojure :only`: the rest of clojure.core is shut out. */
  only: boolean;
  dormant: boolean;
}

/** An `ns` or `in-ns` form. Its range is the name. */
export interface Opening extends Range {
  name: string;
  declared: boolean;
  metadata: Readonly<Record<string, unknown>>;
}

/** All that one top-level form says. */
export interface FormFacts {
  opening: Opening | undefined;
  libraries: LibraryFact[];
  imports: Import[];
  loads: string[];
  /** Whether it may define names that cannot be read from the source. */
  makesNames: boolean;
  definitions: DefinitionFact[];
  uses: NameUse[];
  locals: LocalFact[];
}

/** Whether a form can change the meaning of any later name, as `ns` and `require` do. */
export const setsUp = ({ opening, makesNames, libraries, imports, loads }: FormFacts): boolean =>
  opening !== undefined || makesNames || libraries.length + imports.length + loads.length > 0;

export const makesVar = ({ kind }: { kind: DefinedKind }): boolean =>
  kind !== 'implementation' && kind !== 'keyword';

export const isKeyword = ({ role }: { role: ReferenceRole }): boolean =>
  role === 'keyword' || role === 'auto-keyword';

/** Whether the compiler resolves it as it does an evaluated symbol. */
export const isEvaluated = ({ role }: NameUse): boolean => role === 'code' || role === 'implementation';

export const written = ({ qualifier, name }: NameUse): string => (qualifier ? `${qualifier}/${name}` : name);

export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
