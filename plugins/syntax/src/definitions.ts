import type { Range } from 'replwright/services';
import { isForm } from './parse/node.js';
import type { Definition, SyntaxNode, Tree } from './service.js';

const WRAPPERS = /^(clojure\.core\/)?(do|let|when|when-not|comment)$/;
/** A comment, or a linter's marker for the next form. */
const ANNOTATION = /;|#_\s*\{?\s*:(clj-kondo|clojure-lsp|splint)\//y;

/** By its name alone, so only for how a form is shown or laid out. What it defines is for the analysis to say. */
export const looksLikeDefiner = (type: string): boolean => /(^|\/)def(?!ault|late|er(red)?\b)/.test(type);

interface Nesting {
  within: string[];
  branch?: Definition['branch'];
}

/** Whether only indentation stands before `offset` on its line. */
function startsLine(text: string, offset: number): boolean {
  let at = offset - 1;
  while (text[at] === ' ' || text[at] === '\t') at--;
  return /[\r\n]/.test(text[at] ?? '\n');
}

function leadOf(text: string, siblings: readonly SyntaxNode[], index: number): number {
  let lead = (siblings[index] as SyntaxNode).start;
  for (let above = index - 1; above >= 0; above--) {
    const { start, end } = siblings[above] as SyntaxNode;
    ANNOTATION.lastIndex = start;
    if (
      !ANNOTATION.test(text) ||
      !startsLine(text, start) ||
      !/^[ \t]*((\r\n?|\n)[ \t]*)?$/.test(text.slice(end, lead))
    )
      break;
    lead = start;
  }
  return lead;
}

export function withComments(text: string, siblings: readonly SyntaxNode[], index: number): Range {
  const [{ end }, next] = [siblings[index] as SyntaxNode, siblings[index + 1]];
  const isBeside = next?.kind === 'comment' && !/[\r\n]/.test(text.slice(end, next.start));
  return { start: leadOf(text, siblings, index), end: isBeside ? next.end : end };
}

function describe(node: SyntaxNode): Pick<Definition, 'type' | 'name' | 'dispatch' | 'label'> | undefined {
  const [head, second, third] = node.bare.kind === 'list' ? node.bare.forms : [];
  if (head?.bare.kind !== 'symbol') return undefined;
  const type = head.bare.text;
  const kind = second?.bare.kind;
  const name = kind === 'symbol' || kind === 'keyword' || kind === 'string' ? second?.bare : undefined;
  const dispatch = name && (type === 'defmethod' || type.endsWith('/defmethod')) ? third : undefined;
  const label = dispatch ? `${name?.text} ${dispatch.text.replace(/\s+/g, ' ')}` : (name?.text ?? '');
  return { type, name, dispatch, label };
}

function collect(
  text: string,
  siblings: readonly SyntaxNode[],
  index: number,
  nesting: Nesting,
  found: Definition[],
): void {
  const node = siblings[index] as SyntaxNode;
  const { bare } = node;
  const inside = (children: readonly SyntaxNode[], within: string[]) => {
    for (const inner of children.keys()) collect(text, children, inner, { within }, found);
  };
  if (bare.kind === 'conditional' || bare.kind === 'conditional-splicing') {
    const children = bare.forms[0]?.children ?? [];
    let feature: SyntaxNode | undefined;
    for (const [inner, child] of children.entries()) {
      if (!isForm(child)) continue;
      if (feature) {
        const within = [...nesting.within, `#? ${feature.text}`];
        const conditional = nesting.branch?.conditional ?? node;
        if (bare.kind === 'conditional')
          collect(text, children, inner, { within, branch: { feature, conditional } }, found);
        else inside(child.children, within);
      }
      feature = feature ? undefined : child;
    }
    return;
  }
  const about = describe(node);
  if (!about) return;
  const { start: lead, end: tail } = withComments(text, siblings, index);
  const { type, name, dispatch, label } = about;
  found.push({
    node,
    type,
    name,
    dispatch,
    label,
    within: nesting.within,
    branch: nesting.branch,
    lead,
    tail,
  });
  if (WRAPPERS.test(type)) inside(bare.children, [...nesting.within, type]);
}

/** In the order of the text: a wrapper comes before what it holds. */
export function definitions({ text, children }: Tree, mentioning = ''): Definition[] {
  const found: Definition[] = [];
  const top: Nesting = { within: [] };
  let mention = text.indexOf(mentioning);
  for (const [index, { start, end }] of children.entries()) {
    if (mention >= 0 && mention < start) mention = text.indexOf(mentioning, start);
    if (mention >= 0 && mention < end) collect(text, children, index, top, found);
  }
  return found;
}
