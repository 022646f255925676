import type { SyntaxNode } from 'replwright/services';
import type { Binding, Call, Code, FunctionBody, Meaning, PathStep } from '../calls/types.js';
import type { JavaClass } from '../inputs/java/types.js';
import { remembered } from '../remembered.js';
import { LAST_ELEMENT, overloadFor } from './bundled.js';
import { FLOW } from './flow.js';
import type { FormTypes } from './form-types.js';
import { typeOfMember } from './members.js';
import { lambdaOf, overloadOf } from './parameters.js';
import { type OpaqueCall, opaqueCallsIn } from './rebinding.js';
import { contentOf, keysIn, RESULTS, valueAt } from './results.js';
import type { CallTraits, ValueType } from './types.js';
import { BOOLEAN, type Known, NIL, ofClass, ofKinds, STRING, union, unionOf, withoutNil } from './values.js';

/** What the types in one top-level form rest on. */
export interface Outside {
  /** The type of a var's value. */
  varType(id: string): Known;
  /** The full name of the class that a hint names. */
  classNamed(hint: string): string | undefined;
  /** Undefined where the code is not for the JVM alone. */
  javaClass(name: string): JavaClass | undefined;
  hintOn(node: SyntaxNode): string | undefined;
}

const LITERALS: Partial<Record<SyntaxNode['kind'], ValueType>> = {
  string: STRING,
  char: ofKinds(['char']),
  regex: ofClass('java.util.regex.Pattern', { exact: true }),
  keyword: ofClass('clojure.lang.Keyword', { exact: true }),
  symbolic: ofKinds(['fraction']),
  var: ofKinds(['var']),
  'namespaced-map': ofKinds(['map']),
};
const [INTEGER, FRACTION] = [ofKinds(['integer']), ofKinds(['fraction'])];
const REST = ofKinds(['seq', 'list', 'nil']);
const PRIMITIVE = /^(long|int|short|byte|double|float|boolean|char)$/;
/** The contents of a longer literal are data, of which rules learn little. */
const LONGEST = 200;
const DEEPEST = 150;

/** Counts over all forms, since the type of one may need that of another. */
let depth = 0;

/** The types of the expressions in one top-level form. */
export class Inference implements FormTypes {
  private readonly types = new Map<SyntaxNode | Binding | Call, Known>();
  private opaque: OpaqueCall[] | undefined;
  private readonly hasHints: boolean;

  constructor(
    readonly code: Code,
    private readonly outside: Outside,
  ) {
    this.hasHints = code.node.text.includes('^');
  }

  typeOf(node: SyntaxNode | undefined): Known {
    if (!node || depth > DEEPEST) return undefined;
    const known = this.types.get(node);
    if (known || this.types.has(node)) return known;
    depth++;
    try {
      const own = this.ofNode(node.bare);
      const type = node.kind === 'meta' ? this.hinted(own, this.outside.hintOn(node)) : own;
      this.types.set(node, type);
      return type;
    } finally {
      depth--;
    }
  }

  keyOf(node: SyntaxNode | undefined): string | undefined {
    if (node?.kind !== 'keyword') return undefined;
    const meaning = this.code.meaningOf(node);
    return meaning.kind === 'keyword' ? meaning.id : undefined;
  }

  typeOfCallee(call: Call): Known {
    const { head, callee, sure } = call;
    // `(Math/PI)` reads a field, and does not call its value.
    if (!sure || callee.kind === 'member') return undefined;
    if (head.kind === 'symbol') return remembered(this.types, call, () => this.ofName(head, callee));
    // A step such as `:id` is both the head and the call.
    return head.start === call.node.start ? LITERALS[head.kind] : this.typeOf(head);
  }

  traitsOf(call: Call): CallTraits | undefined {
    if (call.sure && call.head.kind === 'keyword') return { pure: true, lazy: false };
    const overload = overloadFor(this.typeOfCallee(call), call.args.length);
    return overload && { pure: overload.pure === true, lazy: overload.result?.lazy === true };
  }

  /** A function with some arities. */
  functionOf(bodies: readonly FunctionBody[]): Known {
    const arities = bodies.map((body) => overloadOf(this, body));
    return arities.length > 0 ? ofKinds(['function'], { arities }) : undefined;
  }

  /** A hint counts where nothing better is known than an earlier hint. */
  hinted(type: Known, hint: string | undefined): Known {
    const name = hint && (!type?.class || type.hinted) ? this.outside.classNamed(hint) : undefined;
    if (!name) return type;
    const told = ofClass(name, { hinted: true });
    if (type) return told.class ? { ...type, class: told.class, hinted: true } : type;
    // A hint of `long` also takes a double, and converts it.
    return PRIMITIVE.test(name) ? told : union(told, NIL);
  }

  hintOf(binding: Binding): string | undefined {
    return this.hasHints ? binding.hint : undefined;
  }

  hintOn(node: SyntaxNode): string | undefined {
    return node.kind === 'meta' ? this.outside.hintOn(node) : undefined;
  }

  /** Whether a macro around a symbol may have bound its name. */
  mayBeRebound({ text, start }: SyntaxNode): boolean {
    this.opaque ??= opaqueCallsIn(this.code);
    return this.opaque.some(({ node, names }) => node.start < start && start < node.end && names.has(text));
  }

  private ofNode(node: SyntaxNode): Known {
    const { kind, text } = node;
    // A collection may be a step of a threading macro, as in `(-> x #{1 2})`.
    const step = kind === 'map' || kind === 'vector' || kind === 'set' || kind === 'var' || kind === 'quote';
    if (step && this.code.meaningOf(node).kind === 'call') return undefined;
    switch (kind) {
      case 'literal':
        return text === 'nil' ? NIL : { ...BOOLEAN, truthy: text === 'true' };
      case 'number':
        if (text.includes('/')) return union(INTEGER, FRACTION);
        return /^[-+]?(\d+N?|0x.*|\d+r.*)$/i.test(text) ? INTEGER : FRACTION;
      case 'map':
      case 'vector':
      case 'set':
        return this.ofCollection(kind, this.code.forms(node));
      case 'quote':
        return this.ofQuoted(node.forms[0]?.bare);
      case 'deref':
        return contentOf(this.typeOf(this.code.forms(node)[0]));
      case 'keyword':
      case 'symbol':
      case 'list':
      case 'fn': {
        const meaning = this.code.meaningOf(node);
        if (meaning.kind === 'lambda')
          return ofKinds(['function'], { arities: [lambdaOf(this, meaning.body)] });
        if (meaning.kind === 'call') return this.ofStep(meaning.call);
        if (kind === 'symbol') return this.ofName(node, meaning);
        return kind === 'list' && node.forms.length === 0 ? ofKinds(['list']) : LITERALS[kind];
      }
      default:
        return LITERALS[kind];
    }
  }

  private ofCollection(kind: 'map' | 'vector' | 'set', forms: readonly SyntaxNode[]): ValueType {
    if (forms.length > LONGEST) return ofKinds([kind]);
    if (kind === 'map') return ofKinds([kind], { keys: keysIn(forms, this) });
    return ofKinds([kind], {
      element: forms.length > 0 ? unionOf(forms, (form) => this.typeOf(form)) : undefined,
    });
  }

  private ofQuoted(node: SyntaxNode | undefined): Known {
    const kind = node?.kind;
    const isPlain =
      kind === 'symbol' || kind === 'list' || kind === 'vector' || kind === 'map' || kind === 'set';
    return isPlain ? ofKinds([kind]) : undefined;
  }

  private ofName(node: SyntaxNode, meaning: Meaning): Known {
    let type: Known;
    if (meaning.kind === 'var') type = this.outside.varType(meaning.id);
    else if (meaning.kind === 'member' && meaning.class)
      type = typeOfMember(this.outside.javaClass(meaning.class), meaning.name, true);
    else if (
      meaning.kind === 'class' &&
      this.outside.javaClass('java.lang.Class') &&
      !meaning.id.includes('/')
    )
      type = ofClass('java.lang.Class', { exact: true });
    else if (meaning.kind === 'local') {
      const { binding } = meaning;
      type = remembered(this.types, binding, () => this.hinted(this.ofLocal(binding), this.hintOf(binding)));
    }
    return type && !this.mayBeRebound(node) ? type : undefined;
  }

  private ofLocal(binding: Binding): Known {
    const { pattern, call, node } = binding;
    if (!pattern) return call?.sure && node ? this.ofUnpatterned(call, node) : undefined;
    const { takes, init } = pattern;
    if (takes === 'loop' || !call?.sure) return undefined;
    if (takes === 'parameters' && !(call.coreForm && pattern.node.text.includes('&'))) return undefined;
    const given = this.typeOf(init);
    const isTested = /^(if|when)-(let|some)$/.test(call.coreForm ?? '');
    const whole = takes === 'element' ? given?.element : isTested ? withoutNil(given) : given;
    if (pattern.node.bare.kind === 'symbol') return whole;
    const { path } = binding;
    // The whole of `& {:as options}` is a map, as is that of any map's pattern which is given a sequence.
    const isWholeOfMap = /:as\s+$/.test(pattern.node.text.slice(0, (node?.start ?? 0) - pattern.node.start));
    if (isWholeOfMap) return undefined;
    const part = path.reduce(partOf, whole);
    return part && binding.fallback ? undefined : part;
  }

  /** A function of `letfn`, or the exception of a `catch`. */
  private ofUnpatterned(call: Call, name: SyntaxNode): Known {
    const around = (forms: readonly SyntaxNode[] = []) =>
      forms.find(({ start, end }) => start < name.start && name.start < end);
    if (call.coreForm === 'letfn') {
      const { start = 0, end = 0 } = around(call.args[0]?.forms) ?? {};
      const bodies = call.bodies.filter(({ params }) => start < params.start && params.start < end);
      const arities = bodies.map(({ required, variadic }) => ({ required, variadic }));
      return arities.length > 0 ? ofKinds(['function'], { arities }) : undefined;
    }
    const clause = call.coreForm === 'try' ? around(call.args) : undefined;
    const caught = clause && this.code.forms(clause)[1];
    const id = caught?.kind === 'symbol' ? this.outside.classNamed(caught.text) : undefined;
    // A library's exception may be a reference or a map as well.
    return id && /^(javax?|clojure)\./.test(id) ? ofKinds(['exception'], { class: id }) : undefined;
  }

  /** A step of `cond->` may be passed over, and then gives what it was given. */
  private ofStep(call: Call): Known {
    const { threaded } = call;
    const result = this.ofCall(call);
    return threaded?.by.coreForm?.startsWith('cond->')
      ? result && union(result, this.typeOf(call.args[threaded.index]))
      : result;
  }

  ofCall(call: Call): Known {
    if (!call.sure) return undefined;
    const { callee, args, coreForm } = call;
    const flow = coreForm && FLOW.get(coreForm);
    if (flow) return flow(call, this);
    if (callee.kind === 'constructor') return this.ofConstructor(call, callee.class);
    if (callee.kind === 'member') return this.ofMember(call);
    if (callee.kind === 'keyword')
      return args.length === 1 ? valueAt(this.typeOf(args[0]), callee.id) : undefined;
    const overload = overloadFor(this.typeOfCallee(call), args.length);
    const { result } = overload ?? {};
    const special = overload && RESULTS.get(call.id ?? '')?.(args, this);
    if (special)
      return special.kinds.length > 0 ? special : result && { ...result, element: special.element };
    return result?.element === LAST_ELEMENT
      ? { ...result, element: this.typeOf(args.at(-1))?.element }
      : result;
  }

  private ofConstructor({ runtimes }: Call, name: string): Known {
    return runtimes.includes('clj') && /[./]/.test(name) ? ofClass(name, { exact: true }) : undefined;
  }

  private ofMember({ callee, receiver, args }: Call): Known {
    if (callee.kind !== 'member') return undefined;
    const owner = callee.class ?? this.typeOf(receiver)?.class;
    const count = callee.field ? undefined : args.length - (receiver ? 1 : 0);
    return owner ? typeOfMember(this.outside.javaClass(owner), callee.name, !receiver, count) : undefined;
  }
}

function partOf(whole: Known, step: PathStep): Known {
  if ('from' in step) return REST;
  return 'key' in step ? valueAt(whole, step.key) : union(whole?.element, NIL);
}
