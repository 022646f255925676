import { sharedEnds } from 'replwright/plugin';
import type { Range } from 'replwright/services';
import { COLLECTIONS, formsOf, isForm, Node } from '../parse/node.js';
import { HUGE_FORM } from '../parse/parser.js';
import { sharedNodes } from '../parse/reuse.js';
import type { SyntaxNode, Tree } from '../service.js';

const WRAPPERS = new Set(['meta', 'tagged', 'namespaced-map', 'quote']);

/** The stretch of whole top-level forms in which a tree differs from another. */
export function changedIn(tree: Tree, other: Tree): Range {
  const { children, text } = tree;
  const most = sharedNodes(tree, other.text);
  // The same characters may read otherwise: as a form that is cut short, or as code that was a string.
  const shift = other.text.length - text.length;
  let head = 0;
  while (head < most.head && children[head]?.end === other.children[head]?.end) head++;
  let tail = 0;
  while (
    tail < most.tail &&
    (children.at(-1 - tail)?.start ?? 0) + shift === other.children.at(-1 - tail)?.start
  )
    tail++;
  return { start: children[head - 1]?.end ?? 0, end: children[children.length - tail]?.start ?? text.length };
}

/**
 * A top-level form without the parts that another tree has too, as far as checking allows. So an edit of a
 * huge form costs little more than one of a small form.
 */
export function narrowed(form: SyntaxNode, { text }: Tree, other: Tree): SyntaxNode {
  if (form.end - form.start < HUGE_FORM) return form;
  // The forms of an unbalanced text are a guess, so against one the same characters count as the same forms.
  const byText = other.problems.length > 0;
  const shared = sharedEnds(text, other.text);
  const shift = other.text.length - text.length;
  const having = ({ kind, start, end }: SyntaxNode, children: readonly SyntaxNode[]) =>
    new Node(text, kind, start, end, children);

  const narrow = (node: SyntaxNode, others: readonly SyntaxNode[]): SyntaxNode => {
    const { kind, start, end } = node;
    const twin = others.find((old) => old.start === start && old.kind === kind);
    if (!twin || end - start < HUGE_FORM) return node;
    const [ours, theirs] = [node.children, twin.children];
    if (WRAPPERS.has(kind))
      return having(
        node,
        ours.map((child) => narrow(child, theirs)),
      );
    if (kind !== 'map' && kind !== 'list' && kind !== 'vector') return node;

    const most = byText ? ours.length : Math.min(ours.length, theirs.length);
    const staysAtHead = ({ end }: SyntaxNode, old?: SyntaxNode) =>
      end <= shared.head && (byText || end === old?.end);
    const staysAtTail = ({ start }: SyntaxNode, old?: SyntaxNode) =>
      start >= text.length - shared.tail && (byText || start + shift === old?.start);
    let [head, tail] = [0, 0];
    while (head < most && staysAtHead(ours[head] as SyntaxNode, theirs[head])) head++;
    while (head + tail < most && staysAtTail(ours.at(-1 - tail) as SyntaxNode, theirs.at(-1 - tail))) tail++;
    const replaced = theirs.slice(head, theirs.length - tail);
    const written = ours.slice(head, ours.length - tail);
    const changed = written.map((child, index) => (index === 0 ? narrow(child, replaced) : child));
    if (kind !== 'map') return having(node, changed);

    const above = formsOf(ours.slice(0, head));
    const isOneValue = (nodes: readonly SyntaxNode[]) =>
      above.length % 2 === 1 &&
      nodes.length === 1 &&
      nodes.every((one) => isForm(one) && !one.text.includes('#?'));
    if (isOneValue(written) && isOneValue(replaced)) return having(node, [...above.slice(-1), ...changed]);
    // A new key must be compared with all the others, but their values need no second look.
    const emptied = (forms: readonly SyntaxNode[], offset: number) =>
      forms.map((one, index) => ((offset + index) % 2 && COLLECTIONS.has(one.kind) ? having(one, []) : one));
    const below = formsOf(ours.slice(ours.length - tail));
    return having(node, [
      ...emptied(above, 0),
      ...changed,
      ...emptied(below, above.length + formsOf(changed).length),
    ]);
  };
  return narrow(form, other.children);
}
