import { setImmediate as nextTurn } from 'node:timers/promises';
import { nearest, withPattern } from 'replwright/plugin';
import type { Definition, Problem, Range, Syntax, SyntaxNode, Tree } from 'replwright/services';
import { fitting } from '../listing.js';
import type { Outline, Request } from './view.js';

/** A longer outline would cost more than the forms that a pattern asks for. */
const SHORT_OUTLINE = 600;
/** How many characters of a file are outlined in one go. */
const PART = 64 * 1024;

/** A protocol goes by the names of its functions too. */
function namesOf({ type, name, label, node }: Definition): string[] {
  const signatures = type.endsWith('defprotocol')
    ? node.bare.forms.filter(({ kind }) => kind === 'list')
    : [];
  return name ? [label, name.text, ...signatures.flatMap(({ forms }) => forms[0]?.bare.text ?? [])] : [];
}

function matchingForms(
  tree: Tree,
  found: Definition[],
  { namePattern, contentPattern }: Request,
): Set<SyntaxNode> {
  const named =
    namePattern === undefined
      ? []
      : withPattern(namePattern, (pattern) =>
          found.filter((one) => namesOf(one).some((name) => pattern.test(name))).map(({ node }) => node),
        );
  const holding =
    contentPattern === undefined
      ? []
      : withPattern(contentPattern, (pattern) => tree.forms.filter((form) => pattern.test(form.text)));
  return new Set([...named, ...holding]);
}

/** Runs of top-level forms, each as a tree of its own. Other messages are answered between two. */
async function* partsOf(tree: Tree): AsyncGenerator<{ part: Tree; range: Range }> {
  const { children, forms, text } = tree;
  for (let start = 0; start < text.length; ) {
    const from = start;
    const end = forms.find((form) => form.start > from + PART)?.end ?? text.length;
    // A comment on a form's last line belongs to it.
    const remark = children.find((node) => node.start >= end);
    start = remark?.kind === 'comment' && !text.slice(end, remark.start).includes('\n') ? remark.end : end;
    const isIn = (node: SyntaxNode) => node.start >= from && node.start < start;
    yield {
      part: { ...tree, children: children.filter(isIn), forms: forms.filter(isIn) },
      range: { start: from, end: start },
    };
    if (start < text.length) await nextTurn();
  }
}

function rowsOf(tree: Tree, found: Definition[], request: Request, syntax: Syntax) {
  const expanded = matchingForms(tree, found, request);
  const whole = new Set([...expanded].map(({ start }) => tree.position(start).line));
  const signatures = new Set(
    expanded.size > 0 ? syntax.outline(tree).map((row) => `${row.line}: ${row.text}`) : [],
  );
  return syntax.outline(tree, expanded).map(({ line, text }) => {
    // A short form is its own signature.
    const isWanted = expanded.size > 0 && (whole.has(line) || !signatures.has(`${line}: ${text}`));
    let number = line;
    const shown = isWanted && request.numbered ? text.replace(/[\r\n]/g, () => `\n${++number}: `) : text;
    return { line, isWanted, row: `${line}: ${shown}` };
  });
}

/** The outline of a Clojure file, with the forms that a pattern asks for in full. */
export async function collapsed(
  tree: Tree,
  path: string,
  request: Request,
  syntax: Syntax,
): Promise<Outline> {
  const { offset, limit, room, namePattern, contentPattern } = request;
  const asked = (namePattern ?? contentPattern) !== undefined;
  let every: ReturnType<typeof rowsOf> = [];
  let labels: string[] = [];
  let problem: Problem | undefined;
  for await (const { part, range } of partsOf(tree)) {
    const found = namePattern === undefined ? [] : syntax.definitions(part);
    labels = labels.concat(found.map(({ label }) => label));
    every = every.concat(rowsOf(part, found, request, syntax));
    problem ??= syntax.check(tree.text, path, range)[0];
  }
  const others = every.filter(({ isWanted }) => !isWanted);
  const wanted = every.length - others.length;
  const onlyWanted =
    asked &&
    fitting(
      others.map(({ row }) => row),
      limit - wanted,
      SHORT_OUTLINE,
    ).length < others.length;
  const listed = every.filter(({ line, isWanted }) => line > offset && (isWanted || !onlyWanted));
  const rows = fitting(
    listed.map(({ row }) => row),
    limit,
    room,
  );
  return {
    kind: 'outline',
    rows,
    total: listed.length,
    nextLine: listed[rows.length]?.line,
    leftOut: onlyWanted ? others.length : 0,
    nearNames: asked && wanted === 0 ? nearest(namePattern ?? '', labels) : undefined,
    problem: problem && syntax.explain(problem, tree.text),
  };
}
