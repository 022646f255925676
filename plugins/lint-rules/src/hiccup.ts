import type { CheckedFile, Code, SyntaxNode } from 'replwright/services';
import { callAt, coreName, resultsOf } from './flow.js';

const TAG =
  /^:(<>|div|span|p|a|ul|ol|li|h[1-6]|main|section|header|footer|nav|article|aside|form|label|button|table|t(head|body|r|d|h))([.#].*)?$/;
const OF_VIEWS = /\[reagent\.|\[:(div|span|ul|li|p|<>)[\s.#\]]/;
const RENDERS = /^reagent\.(core|dom|dom\.client|dom\.server)\/(render|as-element|render-to-\S+)$/;

export const isTag = (node: SyntaxNode | undefined): boolean =>
  node?.kind === 'keyword' && TAG.test(node.text);

/** A vector that Reagent makes a call of. */
export interface ComponentUse {
  node: SyntaxNode;
  id: string;
  args: readonly SyntaxNode[];
}

function* inChild(code: Code, child: SyntaxNode): Generator<ComponentUse> {
  for (const node of resultsOf(code, child)) {
    const call = callAt(code, node);
    const body = /^(for|doall)$/.test(coreName(call)) && call?.args.at(-1);
    if (body) yield* inChild(code, body);
    const [head, ...args] = node.kind === 'vector' ? code.forms(node) : [];
    const meaning = head?.kind === 'symbol' ? code.meaningOf(head) : undefined;
    if (meaning?.kind === 'var') yield { node, id: meaning.id, args };
  }
}

function inMarkup(code: Code, node: SyntaxNode, found: ComponentUse[] = []): ComponentUse[] {
  const forms = node.kind === 'quote' || node.kind === 'syntax-quote' ? [] : code.forms(node);
  const head = forms[0];
  const isMarkup =
    node.kind === 'vector'
      ? isTag(head) || (forms[1]?.kind === 'map' && /^\{:(style|class)\s/.test(forms[1].text))
      : head?.kind === 'symbol' &&
        /render|as-element/.test(head.text) &&
        RENDERS.test(callAt(code, node)?.id ?? '');
  for (const form of forms) {
    if (isMarkup) found.push(...inChild(code, form));
    if (form.children.length > 0) inMarkup(code, form, found);
  }
  return found;
}

/** Two rules ask about the same form in turn. */
let last: [Code, ComponentUse[]] | undefined;

/** The components in a form: in markup, handed to Reagent, or returned by a function in a file of views. */
export function componentsIn(code: Code, file: CheckedFile): ComponentUse[] {
  if (last?.[0] === code) return last[1];
  const results = (code.calls[0]?.bodies ?? []).flatMap(({ forms }) => forms.slice(-1));
  // A vector of several vars is a table of functions.
  const returned = results
    .flatMap((result) => [...inChild(code, result)])
    .filter(
      ({ args }) => args.every((arg) => code.meaningOf(arg).kind !== 'var') && OF_VIEWS.test(file.text),
    );
  last = [code, [...returned, ...inMarkup(code, code.node)]];
  return last[1];
}
