import { pacer } from 'replwright/plugin';
import type { Syntax, SyntaxNode, Tree } from 'replwright/services';
import type { Slot } from './layout.js';

export interface Match extends Slot {
  /** The forms, with the comments between them. */
  nodes: readonly SyntaxNode[];
  /** Where the comment lines directly above it start; without any, where it does. */
  lead: number;
  /** Where the comment beside it ends; without one, where it does. */
  tail: number;
  /** The prefix form, such as a quote, that the match is part of. */
  prefix: SyntaxNode | undefined;
  /** Whether it stands among the features and branches of a `#?`. */
  inPairs: boolean;
}

const COLLECTIONS = new Set(['list', 'vector', 'map', 'set', 'fn']);
/** After searching this many characters, other messages may get their turn. */
const SLICE = 16 * 1024;

export function patternOf(match: string, syntax: Syntax): readonly SyntaxNode[] {
  const { forms, problems } = syntax.parse(match);
  const [problem] = problems;
  if (!problem && forms.length > 0) return forms;
  const cause = problem ? syntax.explain(problem, match) : 'it holds no form.';
  throw new Error(
    `match_form must be one or more whole forms, but ${cause}\nGive whole forms, or use file_edit for a fragment or a comment.`,
  );
}

/** The tokens that every match has letter for letter. A string may differ in its line endings. */
const wordsIn = ({ kind, text, forms }: SyntaxNode): string[] =>
  ['symbol', 'keyword', 'number'].includes(kind) || (kind === 'string' && !text.includes('\n'))
    ? [text]
    : forms.flatMap(wordsIn);

/** Outermost matches in the order of the text. Nothing under `#_` counts. */
export async function findMatches(
  tree: Tree,
  pattern: readonly SyntaxNode[],
  syntax: Syntax,
): Promise<Match[]> {
  const matches: Match[] = [];
  const words = [...new Set(pattern.flatMap(wordsIn))].sort((a, b) => b.length - a.length).slice(0, 4);
  const pause = pacer();
  let pauseAt = SLICE;
  const search = async ({ forms, children }: Tree | SyntaxNode, prefix?: SyntaxNode, inPairs = false) => {
    let child = 0;
    for (let index = 0; index < forms.length; index++) {
      const form = forms[index] as SyntaxNode;
      if (form.start > pauseAt) {
        pauseAt = form.start + SLICE;
        await pause();
      }
      const last = forms[index + pattern.length - 1];
      if (
        last &&
        pattern.every((wanted, step) => syntax.sameForm(wanted, forms[index + step] as SyntaxNode))
      ) {
        child = children.indexOf(form, child);
        const after = children.indexOf(last, child) + 1;
        matches.push({
          nodes: children.slice(child, after),
          lead: syntax.withComments(tree.text, children, child).start,
          tail: syntax.withComments(tree.text, children, after - 1).end,
          start: form.start,
          end: last.end,
          prefix,
          inPairs,
          previous: children[child - 1],
        });
        index += pattern.length - 1;
      } else if (words.every((word) => form.text.includes(word)) && form.children.length > 0) {
        await search(
          form,
          COLLECTIONS.has(form.kind) ? undefined : form,
          prefix?.kind.startsWith('conditional'),
        );
      }
    }
  };
  await search(tree);
  return matches;
}

export async function noMatch(tree: Tree, [first]: readonly SyntaxNode[], syntax: Syntax): Promise<Error> {
  const opening = first?.kind === 'list' ? first.forms.slice(0, 2) : [];
  const near = opening.length === 2 ? (await findMatches(tree, opening, syntax)).slice(0, 5) : [];
  const lines = near.map(({ start }) => tree.position(start).line).join(', ');
  const hint = lines
    ? `A form that starts the same way is at line ${lines}: read it again.`
    : 'Read the file again.';
  return new Error(
    `match_form is not in the file, outside strings and comments. Metadata and prefixes such as # must match too. ${hint}`,
  );
}
