import { BINDING_FORMS, isReserved, splitSymbol } from 'replwright/plugin';
import type { SyntaxNode } from 'replwright/services';
import { DEFINER } from './definitions.js';
import type { ArgumentRole, Forms, MacroShape } from './facts.js';
import type { Walker } from './walker.js';

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s/));

const EVALUATORS = words(
  `do if try finally throw when when-not if-not and or cond condp assert time locking delay future lazy-seq
dosync io! while with-out-str with-in-str with-bindings vswap! binding with-redefs new set! recur
is testing async go thread`,
);
/** These look at a form and put none of it into code. */
const INSPECTORS = words(
  `assert vector? map? string? symbol? keyword? seq? list? some? nil? empty? count even? pr-str str name
namespace meta =`,
);

type Position = ArgumentRole | 'opaque';

/** Reads one arity of a macro: where its templates put each parameter. */
class Templates {
  readonly found = new Map<string, Set<Position>>();
  readonly injects = new Set<string>();
  makesNames = false;
  /** Whether it hands its caller's code to a function, as a compiler of state machines does. */
  rewrites = false;
  /** Whether it binds a name that is neither a parameter nor generated. */
  bindsUnknown = false;
  /** The parameters that a template puts under a quote, as they are or after some work. */
  private readonly quotedParams = new Set<string>();
  /** Those that a template unquotes outside a quote. */
  private readonly emitted = new Set<string>();
  /** Where it puts what it has worked out, which may hold any parameter. */
  private readonly results = new Set<'quoted' | 'code'>();
  private readonly generated = new Set<string>();

  constructor(
    private readonly walker: Walker,
    private readonly params: ReadonlySet<string>,
  ) {}

  /** Whether an argument ends up as data alone, so that it need not compile. */
  onlyQuotes(name: string): boolean {
    const { quotedParams, emitted, results, found } = this;
    if (!found.has(name)) return quotedParams.has(name) || results.has('quoted');
    return !emitted.has(name) && !results.has('code') && (results.has('quoted') || quotedParams.has(name));
  }

  /** The macro's own code, which runs as it expands. */
  code(node: SyntaxNode, inspected = false): void {
    const { kind, text } = node.bare;
    const forms = this.walker.forms(node.bare);
    if (kind === 'syntax-quote') this.template(forms[0], 'code');
    else if (kind === 'quote') this.quoted(forms[0]);
    else if (kind === 'symbol' && !inspected) this.place(text, 'opaque');
    else {
      const head = kind === 'list' ? (forms[0]?.text ?? '') : '';
      if (head === 'intern') this.makesNames = true;
      if (head === 'list' && forms[1]?.text === "'quote") this.results.add('quoted');
      for (const [index, form] of forms.entries()) {
        if (kind === 'vector' && forms[index + 1]?.forms[0]?.text === 'gensym') this.generated.add(form.text);
        if (form.kind === 'syntax-quote' && this.mayRewrite(head, form)) this.rewrites = true;
        this.code(form, inspected || INSPECTORS.has(head));
      }
    }
  }

  /** A function that is not core's may make anything of the arguments in a template that it is handed. */
  private mayRewrite(head: string, { text }: SyntaxNode): boolean {
    const unquoted = text.match(/(?<=~@?)[^\s()[\]{}@]+/g) ?? [];
    const id =
      unquoted.some((name) => this.params.has(name)) &&
      /^[a-z]/i.test(head) &&
      this.walker.namespace.varOf(head, ':clj');
    return typeof id === 'string' && !/^(clojure|cljs)\.core\//.test(id);
  }

  private quoted(node: SyntaxNode | undefined): void {
    if (node?.kind !== 'symbol') for (const form of node?.forms ?? []) this.quoted(form);
    else if (DEFINER.test(splitSymbol(node.text)[1])) this.makesNames = true;
    else if (!isReserved(node.text)) this.injects.add(node.text);
  }

  private noteQuoted({ kind, text, forms }: SyntaxNode, unquoted = false): void {
    if (unquoted && kind === 'symbol' && this.params.has(text)) this.quotedParams.add(text);
    else if (unquoted && kind === 'symbol') this.results.add('quoted');
    for (const form of kind === 'list' && unquoted ? forms.slice(1) : forms)
      this.noteQuoted(form, unquoted || kind.startsWith('unquote'));
  }

  private place(name: string, position: Position): void {
    if (this.params.has(name)) this.found.set(name, (this.found.get(name) ?? new Set()).add(position));
  }

  private template(node: SyntaxNode | undefined, position: Position): void {
    const bare = node?.bare;
    if (!bare) return;
    const forms = this.walker.forms(bare);
    if (bare.kind === 'quote' || (bare.kind === 'list' && forms[0]?.text === 'quote')) this.noteQuoted(bare);
    else if (bare.kind === 'unquote' || bare.kind === 'unquote-splicing')
      this.unquoted(forms[0], position, bare.kind !== 'unquote');
    else if (bare.kind === 'list' && position === 'code') this.call(forms);
    else if (bare.kind === 'vector' && position === 'bindings') this.bindings(forms);
    else this.all(forms, position === 'code' || position === 'pattern' ? position : 'opaque');
  }

  private unquoted(node: SyntaxNode | undefined, position: Position, spliced: boolean): void {
    if (!node) return;
    const isParam = this.params.has(node.text);
    if (isParam) this.place(node.text, spliced && position === 'name' ? 'opaque' : position);
    else this.code(node);
    if (isParam) this.emitted.add(node.text);
    if (isParam || this.generated.has(node.text)) return;
    this.results.add('code');
    if (position === 'name') this.makesNames = true;
    if (position === 'pattern' || position === 'bindings') this.bindsUnknown = true;
  }

  private all(nodes: Forms, position: Position): void {
    for (const node of nodes) this.template(node, position);
  }

  private bindings(forms: Forms): void {
    let index = 0;
    for (const form of forms) {
      if (form.kind === 'unquote-splicing') this.template(form, index % 2 === 0 ? 'bindings' : 'opaque');
      else this.template(form, index++ % 2 === 0 ? 'pattern' : 'code');
    }
  }

  private function(forms: Forms): void {
    const [first, second] = forms;
    if (first?.kind === 'symbol' || first?.kind === 'string' || first?.kind === 'map')
      this.function(forms.slice(1));
    else if (first?.kind === 'unquote-splicing') this.all(forms, second ? 'opaque' : 'function');
    else if (first?.kind === 'list')
      for (const arity of forms) this.function(arity.kind === 'list' ? arity.forms : [arity]);
    // It cannot be told whether this is `~doc ~params` or `~params ~body`.
    else if (first?.kind === 'unquote' && forms.length > 2 && second?.kind !== 'list')
      this.all(forms, 'opaque');
    else {
      this.template(first, 'pattern');
      this.all(forms.slice(1), 'code');
    }
  }

  private call(forms: Forms): void {
    const [head, first, ...rest] = forms;
    if (head?.kind !== 'symbol') {
      this.all(forms, head?.kind === 'keyword' || head?.kind === 'list' ? 'code' : 'opaque');
      return;
    }
    const { walker } = this;
    const meaning = head.text.endsWith('#') ? 'function' : walker.meaning(head.text);
    const name = splitSymbol(head.text)[1];
    const builtIn = typeof meaning === 'function' || isReserved(name);
    if (meaning === 'function' && name !== 'intern') this.all(forms.slice(1), 'code');
    else if (DEFINER.test(name) && name !== 'defmethod') {
      this.template(first, 'name');
      if (builtIn && /^defn-?$/.test(name)) this.function(rest);
      else this.all(rest, builtIn && /^def(once|test)?$/.test(name) ? 'code' : 'opaque');
      if (/^def(record|type|protocol)/.test(name)) this.makesNames = true;
    } else if (builtIn && BINDING_FORMS.get(name) === 'local') {
      this.template(first, 'bindings');
      this.all(rest, 'code');
    } else if (builtIn && name === 'fn') this.function(forms.slice(1));
    else if (name === 'catch') {
      this.template(first, 'code');
      this.template(rest[0], 'pattern');
      this.all(rest.slice(1), 'code');
    } else {
      const transparent =
        typeof meaning === 'object' &&
        meaning.arities.every(({ roles }) => roles?.every((role) => role === 'code'));
      if (/^(intern|declare|import-)/.test(name) || (typeof meaning === 'object' && meaning.makesNames))
        this.makesNames = true;
      this.all(forms.slice(1), transparent || (builtIn && EVALUATORS.has(name)) ? 'code' : 'opaque');
    }
  }
}

/** A parameter keeps its role as a pattern or a name though the template also evaluates it. */
function roleOf(positions: ReadonlySet<Position> | undefined): ArgumentRole | undefined {
  const [only, other] = [...(positions ?? [])].filter((position) => position !== 'code');
  if (!positions || other || only === 'opaque') return undefined;
  return only === undefined ? 'code' : only === 'bindings' && positions.has('code') ? undefined : only;
}

/** Equal shapes are one object, so that a macro's callers stay cached when it is walked again. */
const shapes = new Map<string, MacroShape>();

/** Learns from a `defmacro`'s arities, each as its parameter vector and body, how to walk its calls. */
export function shapeOf(walker: Walker, arities: Forms[]): MacroShape {
  const shape: MacroShape = { arities: [], injects: [], dropsCode: false, makesNames: false };
  for (const [vector, ...body] of arities) {
    const forms = vector ? walker.forms(vector.bare) : [];
    const params = forms.map(({ bare }) => bare.text).filter((text) => text !== '&');
    const templates = new Templates(walker, new Set(params));
    for (const form of body) templates.code(form, form.kind === 'map' && form !== body.at(-1));
    const roles = params.map((name) => roleOf(templates.found.get(name)));
    const variadic = params.length < forms.length;
    const rest = variadic ? roles.at(-1) : 'code';
    const clear =
      roles.every((role) => role !== undefined) &&
      (rest === 'code' || rest === 'function') &&
      !templates.bindsUnknown &&
      !templates.makesNames &&
      templates.injects.size === 0;
    shape.arities.push({
      required: params.length - Number(variadic),
      variadic,
      roles: clear ? roles : undefined,
      quotes: params.map((name) => templates.onlyQuotes(name)),
    });
    shape.injects.push(...templates.injects);
    shape.makesNames ||= templates.makesNames;
    shape.dropsCode ||= templates.rewrites;
    shape.dropsCode ||=
      params.length > 0 && forms.at(-1)?.bare.kind === 'symbol' && !templates.found.has(params.at(-1) ?? '');
  }
  const key = JSON.stringify(shape);
  if (!shapes.has(key)) shapes.set(key, shape);
  return shapes.get(key) ?? shape;
}
