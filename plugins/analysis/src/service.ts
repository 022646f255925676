import type { CallOptions } from 'replwright/plugin';
import type { Position } from '../../syntax/src/service.js';
import type { Range } from '../../workspace/src/service.js';
import type { Code } from './calls/types.js';
import type { LintRule } from './findings/rule.js';
import type { Libraries } from './inputs/libraries/types.js';
import type { Modules } from './inputs/modules/types.js';
import type { CodePattern, PatternNames } from './patterns/types.js';

export type * from './calls/types.js';
export type * from './findings/rule.js';
export type * from './inputs/java/types.js';
export type * from './inputs/libraries/types.js';
export type * from './inputs/modules/types.js';
export type * from './patterns/types.js';
export type * from './types/types.js';

/**
 * What the analysis calls a thing, whichever way the source spells it:
 *
 * | Thing | Id |
 * |---|---|
 * | A var, a protocol, a record or a type | `app.cart/total`, `app.cart/Box` |
 * | A keyword | `:app.cart/id`, `:go-back` |
 * | A namespace | `app.cart` |
 *
 * `cljs.core` goes by `clojure.core`, and a class that the project does not define by its full name.
 */
export type NameId = string;

/**
 * A feature of a reader conditional, such as `:clj`, `:cljs` or `:bb`. A top-level form with conditionals
 * is read once for each, so what it holds may be listed several times, each with its `platform`.
 * Elsewhere `platform` is undefined: the fact holds wherever the file loads.
 */
export type Feature = string;

/** A stretch of a file. Offsets count UTF-16 units of the text without its BOM, as splices do. */
export interface Located extends Range {
  /** Absolute. */
  path: string;
}

export interface Arity {
  required: number;
  variadic: boolean;
  /** The parameter vector as written. */
  text: string;
}

export type DefinedKind =
  | 'function'
  | 'macro'
  | 'value'
  | 'multimethod'
  | 'test'
  /** `declare`, or a `def` without a value. */
  | 'declaration'
  | 'protocol'
  /** A protocol's function. Its `owner` is the protocol. */
  | 'method'
  /** A record, a type or an interface. */
  | 'class'
  /** `->Box` or `map->Box`. It lies at the name of its `owner`, the class. */
  | 'constructor'
  /** A var that stands for its `origin` in another namespace, as potemkin's `import-vars` makes. */
  | 'export'
  /** The first argument of a `def…` macro that cannot be seen through. */
  | 'presumed'
  /** A `defmethod`, which makes no var. Its `id` is the multimethod's. */
  | 'implementation'
  /** A keyword that spec, re-frame, Integrant or Malli registers. It makes no var either. */
  | 'keyword';

/** A name that a form defines. Its range is the name, without metadata. */
export interface Defined extends Located {
  id: NameId;
  /** Without a namespace or a colon. */
  name: string;
  /** The namespace in which the form stands. */
  namespace: string;
  kind: DefinedKind;
  /** False for a `defmethod` and for a keyword, which add to what is defined elsewhere. */
  makesVar: boolean;
  /** The form's first symbol as written: `defn`, `s/def`. */
  definer: string;
  /** The defining form, which need not be at the top level. */
  form: Range;
  /** The name as written, with the dispatch value of a `defmethod`: `area :square`. */
  label: string;
  private: boolean;
  /** What stands on the name and in the attribute map, as `syntax.toData` gives it. */
  metadata: Readonly<Record<string, unknown>>;
  /** The docstring, with its quotes. */
  doc: Range | undefined;
  /** Undefined where the source does not tell. */
  arities: Arity[] | undefined;
  owner: NameId | undefined;
  origin: NameId | undefined;
  /** Whether loading the file always runs the form. */
  unconditional: boolean;
  /** Inside `(comment …)`. */
  dormant: boolean;
  platform: Feature | undefined;
}

export type ReferenceRole =
  /** A symbol that is evaluated, or stands under `#'`. */
  | 'code'
  /** Under a syntax quote, quoted for `requiring-resolve`, or qualified in an EDN file. */
  | 'template'
  | 'quoted'
  /** The name in its own definition. */
  | 'definition'
  /** In `:refer`, `:only`, `:exclude` or `:rename`. The qualifier is the library, and is not written. */
  | 'refer'
  /** In a re-export, where it also names the new var. The qualifier is written only if `token` holds it. */
  | 'export'
  /** The name of a method body. The qualifier is the protocol as written above it. */
  | 'method'
  /** The multimethod of a `defmethod`, or the protocol above some method bodies. */
  | 'implementation'
  /** A protocol that `extend` is given methods for, in a map that is not written out. */
  | 'extension'
  /** A class, as in `app.cart.Box`, `(Box. 1)` or an import. The qualifier is the package, if written. */
  | 'class'
  /** A method or a field, as in `(.area x)`. */
  | 'member'
  /** A namespace in its `ns` form, a libspec or `in-ns`. In a prefix list, `name` is the written part. */
  | 'namespace'
  /** `:id` or `:app/id`. */
  | 'keyword'
  /** `::id` or `::alias/id`. */
  | 'auto-keyword';

/** A symbol that is no local, or a keyword. Its range is `name`: what follows the qualifier. */
export interface Reference extends Located {
  name: string;
  /** As written: an alias, a namespace or a class. */
  qualifier: string | undefined;
  /** The whole symbol or keyword. */
  token: Range;
  role: ReferenceRole;
  /** What it means: nothing if that is unknown, and several things where platforms differ. */
  targets: NameId[];
  /** Why it may not mean that, in a few words: `quoted`, `with-db may bind it`. */
  doubt: string | undefined;
  /** How many arguments it is called with, counting a threaded one. Undefined if it is not called. */
  args: number | undefined;
  /** For a keyword whose namespace is written elsewhere: the `#:app` of its map, or the `:app/keys`. */
  impliedBy: Range | undefined;
  /** For a keyword in a `:keys` vector, where it also names a local. */
  destructured: boolean;
  /** The namespace in which it stands. */
  namespace: string;
  /** The innermost definition whose form holds it. */
  within: Defined | undefined;
  /** The top-level form that holds it. */
  form: Range;
  dormant: boolean;
  platform: Feature | undefined;
}

/** A parameter, or a name that `let` and its like bind. Its range is the name where it is bound. */
export interface Local extends Located {
  name: string;
  /** Where each of its uses starts. */
  uses: number[];
  /** The form at whose end it goes out of scope. */
  scope: Range;
}

/** A library as a namespace requires it. Its range is the library's name as written. */
export interface RequiredLibrary extends Range {
  /** With any prefix list resolved. A JavaScript module's name is without its quotes. */
  namespace: string;
  alias: string | undefined;
  /** Each name that it brings in, as it is called here, to its name in the library. */
  refers: ReadonlyMap<string, string>;
  refersAll: boolean;
  /** What `refersAll` does not bring in under its own name. */
  excludes: readonly string[];
  /** False for `:as-alias`, `alias` and `:refer-clojure`, and inside `(comment …)`. */
  loads: boolean;
  /** From `:require-macros` or `:use-macros`. */
  macros: boolean;
  /** Named by a string, as ClojureScript requires a JavaScript module. */
  javascript: boolean;
  /** Whether the `ns` form names it, and not a call further down. */
  declared: boolean;
  platform: Feature | undefined;
}

/** A class that a namespace imports. Its range is the simple name. */
export interface Import extends Range {
  name: string;
  package: string;
  platform: Feature | undefined;
}

/** The part of a file that belongs to one namespace. Its range is the name, or empty without an `ns`. */
export interface Namespace extends Located {
  name: string;
  /** The `ns` or `in-ns` form. Undefined for code before either, which is in `user`. */
  form: Range | undefined;
  /** True under an `ns` form. Otherwise other files may have required libraries for it. */
  declared: boolean;
  /** What stands on the name and in the attribute map. */
  metadata: Readonly<Record<string, unknown>>;
  /** These are the edges of the namespace graph. `:refer-clojure` is among them, as `clojure.core`. */
  requires: RequiredLibrary[];
  imports: Import[];
  /** The paths that it gives to `load`, as written. */
  loads: string[];
}

/** A mistake, shown as `FILE:LINE:COLUMN: LEVEL: MESSAGE`. */
export interface Finding extends Position {
  path: string;
  start: number;
  /** An error fails to compile, or fails whenever it runs. A warning is most likely not what was meant. */
  level: 'error' | 'warning';
  /** The rule's name, such as `unresolved-symbol`. */
  rule: string;
  /** What is wrong, and the cure. */
  message: string;
}

/** One file's text and what it means. The lists are plain data, in the order of the text. */
export interface FileAnalysis {
  readonly path: string;
  readonly text: string;
  /** Why it does not parse, if it does not. Its other top-level forms are analysed all the same. */
  readonly problem: string | undefined;
  /** False when its bytes are not UTF-8, so that it cannot be edited. */
  readonly utf8: boolean;
  /** Its top-level forms. */
  readonly forms: readonly Range[];
  readonly namespaces: readonly Namespace[];
  readonly definitions: readonly Defined[];
  position(offset: number): Position;
  /** The calls that change something as the file loads, to judge by their names: `swap!`, `defmethod`, `reg-event`. */
  effects(): Range[];
  /** All of them, or those written with one `name`, which is much quicker. */
  references(name?: string): Reference[];
  /** Does with pauses what the other questions would do at once, `references()` too unless `withReferences` is false. */
  prepare(withReferences?: boolean): Promise<void>;
  locals(): Local[];
  /** The calls and locals of the top-level form at an offset, once for each platform that it is read for. */
  code(offset: number): Code[];
  /** What a symbol or keyword would mean at an offset, locals aside. The default is the end of the file. */
  resolve(written: string, offset?: number): NameId[];
  /** The libraries of the `ns` form whose alias and referred names nothing uses. */
  unusedRequires(): RequiredLibrary[];
  /** Whether a marker at an offset, or the clj-kondo config's `:exclude` of `subject`, exempts it from a rule. */
  isExempt(rule: string, start: number, subject: string): boolean;
  findings(): Finding[];
}

/** A file as it would be. A move is a deletion and a new file. */
export interface FileChange {
  path: string;
  /** Undefined deletes it. */
  text: string | undefined;
}

/**
 * The project at one moment: take a new one for each call. A file is read and walked when a question first
 * needs it. The questions about all files pause for other calls, report progress and can be cancelled.
 */
export interface ProjectAnalysis {
  /** Its Clojure and EDN files, absolute: those that git would track, and the ignored or linked source on its class path. */
  readonly paths: readonly string[];
  /** The source files that the questions so far had to leave out, as too large or unreadable. */
  readonly skipped: readonly { path: string; reason: string }[];
  /** The files in which the questions so far have looked, and that do not parse. */
  readonly broken: readonly { path: string; problem: string }[];
  /**
   * The class path's files in a nested repository or outside the project, in which the questions so far have found
   * what they sought. No answer includes them: name them, but neither show nor change them.
   */
  readonly foreign: readonly string[];
  /** Also one that is ignored or lies outside. Undefined when it is missing or no Clojure. */
  file(path: string): FileAnalysis | undefined;
  /** `file` for each of many paths, walked ahead with pauses and progress. */
  walked(paths: readonly string[]): Promise<FileAnalysis[]>;
  /** Every file, or only those whose text holds all of some words. One that fails `test` is not analysed. */
  files(holding?: string[], test?: (text: string, path: string) => unknown): Promise<FileAnalysis[]>;
  /** The namespace graph, or the parts of one namespace: a `.clj` and a `.cljs` twin, or two modules' `user`. */
  namespaces(name?: string): Promise<Namespace[]>;
  /** The project's files that `require` would load for a namespace from the file at `from`, nearest module first. */
  required(namespace: string, from: string): FileAnalysis[];
  /** The definitions of an id, its `defmethod`s included. Without one, all of the project's. */
  definitions(id?: NameId): Promise<Defined[]>;
  /** Those whose id holds all of some texts, in either case. It walks only the files that hold them too. */
  definitionsWith(texts: readonly string[]): Promise<Defined[]>;
  /** The definitions among which to look for what a misspelt name was meant to be. */
  resembling(written: string): Promise<Defined[]>;
  /** The definitions of a name in any namespace. */
  namesakes(name: string): Promise<Defined[]>;
  /**
   * What someone may mean by a name: a bare one, or one with an alias or `::` as the project writes it.
   * A var comes before its re-exports, and before a namespace of one word.
   */
  identify(written: string): Promise<NameId[]>;
  /** Up to three vars or namespaces that a name which means nothing may be a slip for. */
  suggest(written: string): Promise<NameId[]>;
  /**
   * The places that mean an id, or with a `doubt` may mean it. Each is listed once, the definition too.
   *
   * - A var's include its other names by `:rename`, and the uses of its re-exports, whose `targets` differ.
   * - A class's include its constructors, imports and hints.
   * - A namespace's are its `ns` form, its libspecs, and each symbol, keyword or class that it qualifies.
   */
  references(id: NameId): Promise<Reference[]>;
  /** Those of some files, or of all. The project's clj-kondo config and ignores are followed. */
  findings(paths?: readonly string[]): Promise<Finding[]>;
  /** The vars of some files, or of all, that nothing in the project uses. Tests and entry points are not among them. */
  unused(paths?: readonly string[]): Promise<Finding[]>;
  /** The project as it would be after some changes. Nothing is written. */
  with(changes: readonly FileChange[]): ProjectAnalysis;
}

/** A file's text before and after a write, or undefined where it does not exist. A moved file has its old text at both paths. */
export interface Revision {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export interface ProjectOptions extends CallOptions {
  /** Source from outside the project, such as a `:local/root`. */
  folders?: readonly string[];
  /** A name that will be asked about. The first search for it starts while the files are listed. */
  expected?: string;
}

/** What Clojure code means, read from its source with no REPL. It is server-scoped. */
export interface Analysis {
  /** The project as it is on disk now. */
  project(options?: ProjectOptions): Promise<ProjectAnalysis>;
  /**
   * The findings that some revisions bring, errors first: in those files, and in callers elsewhere.
   * What could not be checked is among them, as warnings of the rule `unchecked`.
   * The revisions may be on disk already or only planned. It walks just the forms that they bear on.
   */
  introduced(revisions: readonly Revision[], options?: CallOptions): Promise<Finding[]>;
  /** A text as if it stood at a path, among the project's other files. Forms already walked are not walked again. */
  file(path: string, text: string): Promise<FileAnalysis>;
  /** Adds to the rules that all findings come from. Those of a function are loaded when they are first needed. */
  addRules(rules: readonly LintRule[] | (() => Promise<readonly LintRule[]>)): void;
  /** A pattern as `find_pattern` takes it, to match calls with. Throws unless the text is one form. */
  pattern(text: string, names?: PatternNames): CodePattern;
  readonly modules: Modules;
  readonly libraries: Libraries;
}

declare module 'replwright/plugin' {
  interface Services {
    analysis: Analysis;
  }
}
