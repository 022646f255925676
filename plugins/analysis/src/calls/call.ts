import { splitSymbol } from 'replwright/plugin';
import type { SyntaxNode } from 'replwright/services';
import type { Runtime } from '../tables/runtime.js';
import { type Forms, type Surroundings, written } from '../walk/facts.js';
import { coreHandler } from '../walk/forms/table.js';
import { CORE } from '../walk/names.js';
import type { ListSeen } from '../walk/observer.js';
import { compilersOf } from '../walk/platforms.js';
import { asWritten } from '../walk/threaded.js';
import type { Call, Code, FunctionBody, Meaning, Pattern, Placement, UnknownMacro } from './types.js';

const NONE: readonly never[] = [];

export function macrosAround(around: Surroundings): UnknownMacro[] {
  const found: UnknownMacro[] = [];
  for (let { call } = around; call; call = call.head.around.call)
    found.push({ name: written(call.head), certain: call.macro, mayBind: call.suspects ?? new Set() });
  return found;
}

function isSuspected(head: SyntaxNode, around: Surroundings): boolean {
  for (let { call } = around; call; call = call.head.around.call)
    if (call.suspects?.has(head.text)) return true;
  return false;
}

/** What a call needs of its form, beyond what is public. */
export interface Names extends Code {
  readonly runtimes: readonly Runtime[];
  /** What a symbol or a keyword names, though it be a step of a threading macro too. */
  named(node: SyntaxNode): Meaning;
}

/** A call, which resolves its names only when it is asked. */
export class SeenCall implements Call {
  readonly node: SyntaxNode;
  readonly head: SyntaxNode;
  readonly runtimes: readonly Runtime[];
  steps: readonly Call[] = NONE;
  bodies: readonly FunctionBody[] = NONE;
  bindingVectors: Call['bindingVectors'] = NONE;
  patterns: readonly Pattern[] = NONE;
  private meaning: Meaning | undefined;
  private given: Forms | undefined;
  private core: string | undefined | null = null;

  constructor(
    readonly code: Names,
    private readonly seen: ListSeen,
    readonly parent: Call | undefined,
    private readonly thread: Call['threaded'],
    /** It is a step of `.` or `..`, so that its head names a member whatever else has that name. */
    private readonly isMember = false,
  ) {
    const { form, head, quoted, around } = seen;
    this.node = asWritten(form);
    this.head = head;
    this.runtimes = quoted ? NONE : compilersOf(around, code.runtimes);
  }

  get callee(): Meaning {
    this.meaning ??= this.resolve();
    return this.meaning;
  }

  get id(): string | undefined {
    const { callee } = this;
    return callee.kind === 'var' ? callee.id : undefined;
  }

  get coreForm(): string | undefined {
    if (this.core === null) this.core = this.seen.handler && this.coreName();
    return this.core;
  }

  get args(): Forms {
    const { args } = this.seen;
    this.given ??= this.thread || this.owner ? args.slice(this.owner ? 1 : 0).map(asWritten) : args;
    return this.given;
  }

  get threaded(): Call['threaded'] {
    const { thread } = this;
    const index = thread ? thread.index - (this.owner ? 1 : 0) : -1;
    return thread && index >= 0 ? { by: thread.by, index } : undefined;
  }

  get receiver(): SyntaxNode | undefined {
    const { callee, args, head } = this;
    return callee.kind === 'member' && (!callee.class || head.text.includes('/.')) ? args[0] : undefined;
  }

  get placement(): Placement {
    return this.seen.placement;
  }

  /** It is not known as the call is seen, since a later argument of a macro may bind the head. */
  get sure(): boolean {
    const { placement, quoted, around, head } = this.seen;
    return placement !== 'operand' && !quoted && !around.unchecked && !isSuspected(head, around);
  }

  get macros(): UnknownMacro[] {
    return macrosAround(this.seen.around);
  }

  get quoted(): Call['quoted'] {
    return this.seen.quoted;
  }

  get dormant(): boolean {
    return this.seen.around.dormant;
  }

  get recurArity(): number | undefined {
    return this.seen.recurArity;
  }

  /** In `(new Date 1)` and `(. Math abs 1)`, the class is a part of the callee and no argument. */
  private get owner(): string | undefined {
    const { head, args, handler } = this.seen;
    const first = this.isMember || (handler && head.text === 'new') ? args[0] : undefined;
    const target = first && this.code.meaningOf(asWritten(first));
    return target?.kind === 'class' ? target.id : undefined;
  }

  /** Most such forms go by their own bare names, which the walk has looked up already. */
  private coreName(): string | undefined {
    if (this.owner) return undefined;
    const { head, handler } = this.seen;
    if (handler === coreHandler(head.text)) return head.text;
    const meaning = this.code.named(head);
    const [namespace, name] = splitSymbol(meaning.kind === 'var' ? meaning.id : '');
    return namespace === CORE ? name : undefined;
  }

  private resolve(): Meaning {
    const { code, head, owner, coreForm } = this;
    if (this.isMember)
      return {
        kind: 'member',
        name: head.text.replace(/^-/, ''),
        class: owner,
        field: head.text.startsWith('-'),
      };
    if (owner) return { kind: 'constructor', class: owner };
    if (coreForm) return { kind: 'var', id: `${CORE}/${coreForm}` };
    return head.kind === 'symbol' || head.kind === 'keyword' ? code.named(head) : code.meaningOf(head);
  }
}
