import { KEY_LIST, pairsOf, splitSymbol } from 'replwright/plugin';
import type { Syntax, SyntaxNode } from 'replwright/services';
import { impliedByMap } from '../walk/data.js';
import { impliedByKey } from '../walk/forms/patterns.js';
import type { Binding, Call, Code, PathStep, Pattern } from './types.js';

export const holds = ({ start, end }: SyntaxNode, offset: number): boolean => start <= offset && offset < end;

/** The forms around an offset, outermost first. */
export function formsDownTo(root: SyntaxNode, offset: number): SyntaxNode[] {
  const around: SyntaxNode[] = [];
  const isAround = (form: SyntaxNode) => holds(form, offset);
  for (let node: SyntaxNode | undefined = root; node; node = node.forms.find(isAround)) around.push(node);
  return around;
}

/** The key that a name in `:keys`, `:strs` or `:syms` stands for, as it would be written. */
function keyFor(list: SyntaxNode, { text }: SyntaxNode, mapPrefix: string | undefined): string {
  const kind = KEY_LIST.exec(list.text)?.[2];
  if (kind === 'strs') return `"${text}"`;
  const prefix = splitSymbol(text)[0] ? undefined : (impliedByKey(list)?.prefix ?? mapPrefix);
  const name = text.replace(/^:(?!:)/, '');
  const key = name.startsWith(':')
    ? name
    : prefix
      ? `${prefix}${prefix === '::' ? '' : '/'}${name}`
      : `:${name}`;
  return kind === 'syms' ? `'${key.slice(1)}` : key;
}

function pathIn(code: Code, { bare }: SyntaxNode, offset: number, mapPrefix?: string): PathStep[] {
  const forms = code.forms(bare);
  if (bare.kind === 'namespaced-map' && forms[0])
    return pathIn(code, forms[0], offset, impliedByMap(bare).prefix);
  if (bare.kind === 'map') {
    const [key, value] = pairsOf(forms).find((pair) => pair.some((one) => one && holds(one, offset))) ?? [];
    if (!key || !value) return [];
    if (key.kind !== 'keyword') return [{ key: value.text }, ...pathIn(code, key, offset)];
    const item = code.forms(value.bare).find((one) => holds(one, offset));
    return item ? [{ key: keyFor(key, item.bare, mapPrefix) }] : [];
  }
  const items = forms.filter((form, at) => form.text !== ':-' && forms[at - 1]?.text !== ':-');
  const index = items.findIndex((item) => holds(item, offset));
  const [before, item] = [items[index - 1]?.text, items[index]];
  if (!item || before === ':as') return [];
  return [before === '&' ? { from: index - 1 } : { index }, ...pathIn(code, item, offset)];
}

/** A local, which reads its pattern only when it is asked. */
export class BoundLocal implements Binding {
  readonly uses: number[] = [];
  private enclosing: SyntaxNode[] | undefined;

  constructor(
    private readonly code: Code,
    private readonly syntax: Syntax,
    readonly name: string,
    /** Where its name is written. */
    readonly start: number | undefined,
    readonly call: Call | undefined,
    private readonly rebound?: Pattern,
  ) {}

  get node(): SyntaxNode | undefined {
    return this.around.at(-1);
  }

  get pattern(): Pattern | undefined {
    return this.rebound ?? this.call?.patterns.find(({ node }) => holds(node, this.start ?? -1));
  }

  get path(): PathStep[] {
    const { pattern, start, name } = this;
    if (start === undefined && name.startsWith('%') && this.call?.node.kind === 'fn')
      return [name === '%&' ? { from: this.fixedParameters() } : { index: Number(name.slice(1)) - 1 }];
    return pattern && start !== undefined ? pathIn(this.code, pattern.node, start) : [];
  }

  get init(): SyntaxNode | undefined {
    const { pattern } = this;
    return pattern?.takes === 'value' && this.path.length === 0 ? pattern.init : undefined;
  }

  get fallback(): SyntaxNode | undefined {
    const map = this.path.length > 0 ? this.around.findLast(({ kind }) => kind === 'map') : undefined;
    const under = (node: SyntaxNode | undefined, key: string) =>
      node && pairsOf(this.code.forms(node)).find(([one]) => one.text === key)?.[1];
    return map && holds(this.pattern?.node ?? map, map.start)
      ? under(under(map, ':or'), this.name)
      : undefined;
  }

  get hint(): string | undefined {
    const { around, node } = this;
    const hinted = around.find(({ bare }) => bare === node);
    return hinted && this.syntax.metadata(hinted).get(':tag')?.value?.text;
  }

  private get around(): SyntaxNode[] {
    this.enclosing ??= this.start === undefined ? [] : formsDownTo(this.code.node, this.start);
    return this.enclosing;
  }

  private fixedParameters(): number {
    const siblings = this.code.bindings.filter(({ call, name }) => call === this.call && /^%\d/.test(name));
    return Math.max(0, ...siblings.map(({ name }) => Number(name.slice(1))));
  }
}
