import type { SyntaxNode, Tree } from '../service.js';
import type { Indent, Rule, Style } from './defaults.js';
import { type FormMatcher, headOf } from './matcher.js';

/** A collection or a prefixed form on its way out. Columns are those of the new text. */
export interface Frame {
  node: SyntaxNode;
  /** Its children without the comments. */
  code: readonly SyntaxNode[];
  parent: Frame | undefined;
  /** Where its opener starts, and where it ends. */
  column: number;
  inside: number;
  /** How many forms came before the place at hand. */
  index: number;
  /** The column of its second child that is no comment, once that is out. */
  second: number | undefined;
}

interface Ranked extends Indent {
  rank: number;
}

const depthOf = ({ rules }: Indent) =>
  Math.max(0, ...rules.map((rule) => (rule.type === 'inner' ? rule.depth : 0)));

const specificity = ({ namespace, name }: Indent) =>
  typeof name === 'string' && typeof namespace !== 'object' ? (namespace ? 0 : 1) : namespace ? 2 : 3;

const ranked = new WeakMap<Indent[], Ranked[]>();

/** Deeper rules are tried first, then the more specific key. */
function inOrder(indents: Indent[]): Ranked[] {
  const sorted =
    ranked.get(indents) ??
    indents
      .toSorted(
        (a, b) =>
          depthOf(b) - depthOf(a) ||
          specificity(a) - specificity(b) ||
          (String(a.name) < String(b.name) ? -1 : 1),
      )
      .map((indent, rank) => ({ ...indent, rank }));
  ranked.set(indents, sorted);
  return sorted;
}

/** Says how far a line is indented, by cljfmt's rules. */
export class Indenter {
  private readonly indents: Ranked[];
  private readonly deepest: number;

  constructor(
    private readonly tree: Tree,
    private readonly style: Style,
    private readonly matcher: FormMatcher,
  ) {
    this.indents = inOrder(style.indents);
    this.deepest = this.indents[0] ? depthOf(this.indents[0]) : 0;
  }

  /** For a line that starts inside `frame`, at its present index. */
  columnIn(frame: Frame): number {
    const { node, parent } = frame;
    if (node.kind === 'meta' && frame.inside === frame.column + 1) return parent ? this.columnIn(parent) : 0;
    // To cljfmt, the `?` of `#?` and the `:a` of `#:a` are the first thing inside.
    if (/^(conditional|namespaced)/.test(node.kind)) return frame.column + 1;
    const inConditional = parent?.node.kind === 'conditional' || parent?.node.kind === 'conditional-splicing';
    if (inConditional || (node.kind !== 'list' && node.kind !== 'fn')) return frame.inside;

    let best: { rank: number; column: number } | undefined;
    let owner: Frame | undefined = frame;
    for (let depth = 0; owner && depth <= this.deepest; depth++, owner = owner.parent) {
      for (const { rank, rules } of this.matcher.matching(this.indents, headOf(owner.code[0]))) {
        for (const [step, rule] of rules.entries()) {
          const order = rank + step / rules.length;
          const column = !best || order < best.rank ? this.apply(rule, frame, owner, depth) : undefined;
          if (column !== undefined) best = { rank: order, column };
        }
      }
    }
    return best?.column ?? this.asCall(frame);
  }

  private apply(rule: Rule, frame: Frame, owner: Frame, depth: number): number | undefined {
    const body = frame.inside + 1;
    if (rule.type === 'inner') {
      const chosen = rule.depth === depth && (rule.index ?? owner.index - 1) === owner.index - 1;
      return chosen && frame.index > 0 ? body : undefined;
    }
    if (depth > 0) return undefined;
    return rule.type === 'block' && frame.index > rule.index && this.startsLine(frame, rule.index + 1)
      ? body
      : this.asCall(frame);
  }

  /** True too when there is no such child. */
  private startsLine({ code }: Frame, position: number): boolean {
    const [before, child] = [code[position - 1], code[position]];
    return !before || !child || this.tree.text.slice(before.end, child.start).includes('\n');
  }

  private asCall({ code, inside, index, second }: Frame): number {
    if (index > 1 && second !== undefined) return second;
    const kind = code[0]?.bare.kind ?? '';
    const twoSpaces = {
      community: false,
      cursive: !['vector', 'map', 'list', 'set'].includes(kind),
      zprint: ['symbol', 'keyword'].includes(kind),
    };
    return inside + Number(twoSpaces[this.style.arguments]);
  }
}
