import { isClassName, SPECIAL_FORMS } from 'replwright/plugin';
import type { Syntax, SyntaxNode } from 'replwright/services';
import type { Resolver } from '../queries/resolver.js';
import type { Runtime } from '../tables/runtime.js';
import { type Forms, isKeyword, type LocalFact, type NameUse } from '../walk/facts.js';
import type { PlacedForm } from '../walk/file.js';
import { observeForm } from '../walk/form.js';
import { CORE } from '../walk/names.js';
import type { ListSeen, Observer } from '../walk/observer.js';
import { select } from '../walk/platforms.js';
import { asWritten, ThreadedStep } from '../walk/threaded.js';
import { BoundLocal, formsDownTo } from './binding.js';
import { type Names, SeenCall } from './call.js';
import type { Call, Code, FunctionBody, Meaning, Pattern } from './types.js';

const OTHER: Meaning = { kind: 'other' };
const LAMBDA_PARAMETER = /^%(\d*|&)$/;

/** Gathers the calls and locals of one form as it is walked, and answers questions about its nodes. */
class SeenCode implements Names, Observer {
  readonly calls: SeenCall[] = [];
  readonly bindings: BoundLocal[] = [];
  private readonly open: SeenCall[] = [];
  /** By the offsets at which they start. */
  private readonly callsAt = new Map<number, SeenCall>();
  private readonly localsAt = new Map<number, BoundLocal>();
  private readonly current = new Map<LocalFact, BoundLocal>();
  private uses: Map<number, NameUse> | undefined;
  private holders: Map<number, { call: Call; index: number }> | undefined;

  constructor(
    private readonly resolver: Resolver,
    private readonly syntax: Syntax,
    private readonly form: PlacedForm,
    readonly node: SyntaxNode,
    readonly platform: string | undefined,
  ) {}

  get runtimes(): readonly Runtime[] {
    return this.resolver.file.runtimes;
  }

  enter(list: ListSeen): void {
    const { form, head, handler } = list;
    const by = form instanceof ThreadedStep ? this.callsAt.get(form.macro.start) : undefined;
    const threaded = by && form instanceof ThreadedStep ? { by, index: form.index } : undefined;
    const call = this.add(new SeenCall(this, list, this.open.at(-1), threaded), by);
    this.open.push(call);
    if (handler && (head.text === '.' || head.text.endsWith('..'))) this.addMembers(call, list);
  }

  leave(): void {
    this.open.pop();
  }

  bindingVector(node: SyntaxNode | undefined, forms: Forms): void {
    const call = this.open.at(-1);
    if (call) call.bindingVectors = [...call.bindingVectors, { node: node && asWritten(node), forms }];
  }

  pattern(pattern: Pattern): void {
    const call = this.open.at(-1);
    if (call) call.patterns = [...call.patterns, pattern];
  }

  body(body: FunctionBody): void {
    const call = this.open.at(-1);
    if (call) call.bodies = [...call.bodies, { ...body, forms: body.forms.map(asWritten) }];
  }

  bind(local: LocalFact, pattern?: Pattern): void {
    const start = local.end > 0 ? this.form.start + local.start : undefined;
    const bound = new BoundLocal(this, this.syntax, local.name, start, this.open.at(-1), pattern);
    this.current.set(local, bound);
    this.bindings.push(bound);
    if (start !== undefined && !pattern) this.localsAt.set(start, bound);
  }

  use(local: LocalFact | string, start: number): void {
    const bound = typeof local === 'string' ? this.lambdaParameter(local) : this.current.get(local);
    bound?.uses.push(start);
    if (bound) this.localsAt.set(start, bound);
  }

  forms(node: SyntaxNode): Forms {
    return this.platform ? select(node.forms, this.platform) : node.forms;
  }

  meaningOf({ bare }: SyntaxNode): Meaning {
    const call = this.callsAt.get(bare.start);
    if (!call) return this.named(bare);
    return bare.kind === 'fn' ? { kind: 'lambda', body: call } : { kind: 'call', call };
  }

  named({ kind, text, start }: SyntaxNode): Meaning {
    if (kind !== 'symbol' && kind !== 'keyword') return OTHER;
    // In `{:keys [app/id]}` the local starts after the slash.
    const last = Math.max(text.lastIndexOf('/'), text.lastIndexOf(':'));
    const binding = this.localsAt.get(start) ?? (last < 0 ? undefined : this.localsAt.get(start + last + 1));
    if (binding) return text.includes('.') && text !== binding.name ? OTHER : { kind: 'local', binding };
    if (SPECIAL_FORMS.has(text)) return { kind: 'var', id: `${CORE}/${text}` };
    const use = this.useAt(start);
    return use ? this.meaningOfUse(use, text) : OTHER;
  }

  originOf(node: SyntaxNode): SyntaxNode {
    const meaning = this.meaningOf(node);
    const isChain = meaning.kind === 'call' && /^(->>?|\.\.?)$/.test(meaning.call.coreForm ?? '');
    const next = meaning.kind === 'local' ? meaning.binding.init : isChain && meaning.call.steps.at(-1)?.node;
    return next ? this.originOf(next) : node.bare;
  }

  argumentOf({ bare }: SyntaxNode): { call: Call; index: number } | undefined {
    if (!this.holders) {
      this.holders = new Map();
      // A step comes after its macro, and so has the last word on the value that both are given.
      for (const call of this.calls)
        for (const [index, arg] of call.args.entries()) this.holders.set(arg.bare.start, { call, index });
    }
    return this.holders.get(bare.start);
  }

  callAround({ start, end }: SyntaxNode): Call | undefined {
    const around = formsDownTo(this.node, start).findLast(
      (one) => (one.start < start || one.end > end) && this.callsAt.has(one.start),
    );
    return around && this.callsAt.get(around.start);
  }

  patternOf({ bare }: SyntaxNode): Pattern | undefined {
    return this.calls.flatMap(({ patterns }) => patterns).find(({ init }) => init?.bare.start === bare.start);
  }

  private add(call: SeenCall, macro: SeenCall | undefined): SeenCall {
    this.calls.push(call);
    this.callsAt.set(call.node.start, call);
    // A step that is given the form of the one before it is met first.
    if (macro) macro.steps = [...macro.steps, call].sort((a, b) => a.node.start - b.node.start);
    return call;
  }

  /** `(. x m 1)`, `(. x (m 1))` and each step of `..` are calls of members, as `(.m x 1)` is. */
  private addMembers(by: SeenCall, list: ListSeen): void {
    const [first, ...rest] = list.args;
    const chained = list.head.text !== '.';
    let target = first;
    for (const { bare: form } of chained ? rest : rest.slice(0, 1)) {
      const [head, ...args] = form.kind === 'list' ? this.forms(form) : chained ? [form] : rest;
      if (!target || head?.bare.kind !== 'symbol') return;
      const step = { ...list, form, head: head.bare, args: [target, ...args], handler: undefined };
      this.add(new SeenCall(this, step, by, { by, index: 0 }, true), by);
      target = form;
    }
  }

  private lambdaParameter(written: string): BoundLocal | undefined {
    if (!LAMBDA_PARAMETER.test(written)) return undefined;
    const name = written === '%' ? '%1' : written;
    const lambda = this.open.findLast(({ node }) => node.kind === 'fn');
    const known = this.bindings.findLast((one) => one.call === lambda && one.name === name);
    if (!known) this.bindings.push(new BoundLocal(this, this.syntax, name, undefined, lambda));
    return known ?? this.bindings.at(-1);
  }

  /** Of the uses that one symbol makes, as `Math/abs` does two, the last is that of the whole. */
  private useAt(start: number): NameUse | undefined {
    if (!this.uses) {
      this.uses = new Map();
      for (const use of this.form.walked.facts.uses)
        if (!use.around.platform || use.around.platform === this.platform) this.uses.set(use.from, use);
    }
    return this.uses.get(start - this.form.start);
  }

  private meaningOfUse(use: NameUse, text: string): Meaning {
    const { resolver, form } = this;
    const { name, qualifier, role } = use;
    if (role === 'member') return { kind: 'member', name, class: undefined, field: text.startsWith('.-') };
    if (qualifier && role !== 'class' && !isKeyword(use) && this.isClass(qualifier)) {
      const dot = qualifier.lastIndexOf('.');
      const [prefix, simple] = [dot > 0 ? qualifier.slice(0, dot) : undefined, qualifier.slice(dot + 1)];
      const [id = qualifier] = resolver.targets(
        { ...use, role: 'class', qualifier: prefix, name: simple },
        form,
      );
      return name === 'new'
        ? { kind: 'constructor', class: id }
        : { kind: 'member', name: name.replace(/^\./, ''), class: id, field: false };
    }
    const [id, other] = resolver.targets(use, form);
    if (text.endsWith('.') && text !== '..' && !text.endsWith('/..'))
      return { kind: 'constructor', class: (role === 'class' && id) || text.slice(0, -1) };
    // ClojureScript's `lib/a.b` is a property of the var, and an alias may differ by platform.
    if (!id || other || !text.endsWith(name)) return OTHER;
    if (isKeyword(use)) return { kind: 'keyword', id };
    const isClass =
      role === 'class' ||
      !id.includes('/') ||
      (!qualifier && isClassName(name) && this.namesClass(name, use.around.platform));
    return { kind: isClass ? 'class' : 'var', id };
  }

  private isClass(qualifier: string): boolean {
    return isClassName(qualifier) && !this.form.section.mappings.aliases.has(qualifier);
  }

  private namesClass(name: string, platform: string | undefined): boolean {
    const { section } = this.form;
    return (
      section.mappings.imported(name, platform) !== undefined ||
      this.resolver.ownDefinitions(name, section).some(({ kind }) => kind === 'class')
    );
  }
}

/** A top-level form's calls, once for each platform that it is read for. They are worked out anew each time. */
export function codeOf(
  resolver: Resolver,
  form: PlacedForm,
  syntax: Syntax,
  node: SyntaxNode | undefined,
): Code[] {
  const { file } = resolver;
  const found: SeenCode[] = [];
  if (node && !file.isData)
    observeForm(node, form.walked, syntax, file.runtimes.includes('cljs'), (platform) => {
      const code = new SeenCode(resolver, syntax, form, node, platform);
      found.push(code);
      return code;
    });
  return found;
}
