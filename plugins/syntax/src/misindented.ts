import { COLLECTIONS } from './parse/node.js';
import type { Misindented, SyntaxNode, Tree } from './service.js';

/** Some indent the second of each pair in these. */
const PAIRED = /cond|case|match|assoc/;

const WITH_BODY = /(^|\/)(if|when|let|loop|for|do[st]|binding|with-|case|fn|defn|defm)[^/]*$/;

const BINDS = /^(let|loop|for|doseq|binding|when-let|with-open|with-redefs)$/;

const NEEDS_BODY = new RegExp(`${BINDS.source}|^(fn|testing)$`);

function isSecondOfPair(form: SyntaxNode, { kind, forms }: SyntaxNode): boolean {
  const head = forms[0]?.text ?? '';
  if (kind !== 'list') return forms.indexOf(form) % 2 === 1;
  return head === 'cond' ? forms.indexOf(form) % 2 === 0 : PAIRED.test(head);
}

/** Whether the test or the vector of a form such as `if` or `let` is all that it holds. */
const lacksBodyAfter = (last: SyntaxNode, { forms }: SyntaxNode) =>
  WITH_BODY.test(forms[0]?.text ?? '') &&
  forms.at(-1)?.bare === last &&
  (forms.length === 2 || last.kind === 'vector');

const named = ({ text, forms: [head] }: SyntaxNode) =>
  `${text.slice(0, text.search(/[([{]/) + 1)}${head?.children.length === 0 ? head.text.slice(0, 30) : ''} …${text.at(-1)}`;

export function misindented(tree: Tree, top: SyntaxNode): Misindented[] {
  const found: Omit<Misindented, 'message'>[] = [];
  const columnOf = ({ start }: SyntaxNode) => tree.position(start).column - 1;
  const lineOf = ({ start }: SyntaxNode) => tree.position(start).line;
  const startsLine = (node: SyntaxNode) => {
    let at = node.start;
    while (tree.text[at - 1] === ' ') at--;
    return at === 0 || tree.text[at - 1] === '\n';
  };
  /** The columns in which a collection's forms stand, as far as an offset. */
  const columnsIn = ({ forms }: SyntaxNode, end = Infinity) =>
    forms.filter((form, index) => form.start < end && (index < 2 || startsLine(form))).map(columnOf);

  /** The head of a list has no lines under it. */
  const hasLinesAt = (node: SyntaxNode, column: number, end?: number) =>
    columnsIn(node, end)
      .slice(Number(node.kind === 'list'))
      .includes(column);

  /** Whether a line is indented as a part of the form before it. */
  const continues = (line: SyntaxNode, previous: SyntaxNode, parent: SyntaxNode | undefined) => {
    const column = columnOf(line);
    if (!COLLECTIONS.has(previous.kind) || column <= columnOf(previous)) return false;
    if (
      !startsLine(previous) &&
      parent &&
      (hasLinesAt(parent, column, line.start) || column <= columnOf(parent) + 2)
    )
      return false;
    // An argument below the head may stand one column to the left of the body.
    if (parent?.kind === 'list' && previous.kind !== 'list' && column <= columnOf(parent) + 3) return false;
    // An argument may stand a space to the right of the one before it, which has no lines of its own.
    const isLoneVector = previous.kind === 'vector' && previous.forms.length === 1;
    if (isLoneVector && !startsLine(previous) && !WITH_BODY.test(parent?.forms[0]?.text ?? '')) return false;
    // One form more would leave a map with a key alone.
    if (previous.kind === 'map' && parent?.kind === 'list' && parent.forms.at(-1) === line) return false;
    if (previous.kind === 'vector' || previous.kind === 'map' || column !== columnOf(previous) + 2)
      return hasLinesAt(previous, column);
    // In the middle of a line, only a form with a body has its parts two columns in.
    if (!startsLine(previous) && !WITH_BODY.test(previous.forms[0]?.text ?? ''))
      return hasLinesAt(previous, column);
    return !parent || !isSecondOfPair(line, parent);
  };

  /** Whether a line is indented as a neighbour of its parent, or of a form around that. */
  const leaves = (line: SyntaxNode, around: SyntaxNode[]) => {
    const [column, parent, outer] = [columnOf(line), around.at(-1) as SyntaxNode, around.at(-2)];
    if (column > columnOf(parent)) return false;
    if (column === 0)
      return (
        line.kind === 'list' && columnsIn(top, line.start).length > 2 && top.forms[0]?.text !== 'comment'
      );
    // One space too few before a key is a common slip.
    if (column === columnOf(parent) && parent.kind === 'map' && line.kind === 'keyword') return false;
    const index = parent.forms.indexOf(line);
    // Closed before the first line in this column, the form would have no body.
    const [head, , body] = parent.kind === 'list' ? parent.forms : [];
    if (body && columnOf(body) === column && NEEDS_BODY.test(head?.text ?? '')) return false;
    // A vector in the middle of a line often has all its elements under its bracket.
    const isFlush = parent.kind === 'vector' && columnsIn(parent)[1] === columnOf(parent);
    if (isFlush && !startsLine(parent)) return false;
    // A bracket that is missing displaces the later lines too.
    if (parent.forms.slice(index + 1).some((form) => startsLine(form) && columnOf(form) > columnOf(parent)))
      return false;
    // Nothing follows a map's value or a vector of bindings in its own column, so the line is only a space short.
    const hasNoNeighbour =
      outer?.kind === 'map' || (parent.kind === 'vector' && BINDS.test(outer?.forms[0]?.text ?? ''));
    if (column === columnOf(parent) && hasNoNeighbour && !startsLine(parent) && outer?.forms[0] !== parent)
      return false;
    if (outer && column === columnOf(outer) + 2 && lacksBodyAfter(parent, outer)) return true;
    return around.slice(0, -1).some((other) => hasLinesAt(other, column, line.start));
  };

  const report = (line: SyntaxNode, form: SyntaxNode, verdict: string) =>
    found.push({
      offset: line.start,
      form,
      fact: `by its brackets this line is ${verdict} the ${named(form)} of line ${lineOf(form)}`,
    });

  const visit = (node: SyntaxNode, outer: SyntaxNode[]) => {
    const { forms } = node;
    if (forms.length === 0 || tree.position(node.end).line === lineOf(node)) return;
    const around = COLLECTIONS.has(node.kind) ? [...outer, node] : outer;
    for (const [index, form] of forms.entries()) {
      const previous = forms[index - 1];
      if (previous && around !== outer && startsLine(form)) {
        // The lines after it would only say the same again.
        if (leaves(form, around)) return void report(form, node, 'inside');
        if (continues(form, previous.bare, node)) return void report(form, previous.bare, 'outside');
      }
      visit(form, around);
    }
  };

  const second = top.forms.find((form) => lineOf(form) > lineOf(top));
  // Text with no indentation, or with tabs, contradicts nothing.
  if ((second && columnOf(second) === 0) || /\n *\t/.test(top.text)) return [];
  const before = tree.forms[tree.forms.indexOf(top) - 1];
  if (before && startsLine(top) && continues(top, before, undefined)) report(top, before, 'outside');
  else visit(top, []);
  return found.map((one) => ({
    ...one,
    message: `${one.fact}, but it is not indented so. Move a closing bracket, or mend the indentation`,
  }));
}
