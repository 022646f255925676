import type { Change, Definition, Edit, Syntax, SyntaxNode, Tree } from 'replwright/services';
import { lostComments } from './comments.js';
import { findForm, type Wanted } from './find-form.js';
import { indentAt, pastTrailingBlanks, removal, replacement, slotIn } from './layout.js';
import { type Fragment, fragment, treeOf } from './source.js';

export const OPERATIONS = ['replace', 'insert_before', 'insert_after', 'delete', 'append'] as const;

export interface FormEdit extends Wanted {
  path: string;
  operation: (typeof OPERATIONS)[number];
  content: string;
}

function remove(tree: Tree, { lead, tail, branch }: Definition): Edit {
  const start = branch?.feature.start ?? lead;
  return { splices: [removal(tree.text, slotIn(tree.children, start, tail))] };
}

/** The collapsed view cuts an `ns` form's docstring short, and a model may copy the form from there. */
function cutsDocstring(old: string, content: string): boolean {
  return [...content.matchAll(/"([^"\n]*) \.\.\."/g)].some(
    ([cut, start = '']) => old.includes(start) && !old.includes(cut),
  );
}

function replace(tree: Tree, { type, node, lead, tail, branch }: Definition, content: Fragment): Edit {
  const { text, children } = tree;
  if (type === 'ns' && cutsDocstring(node.text, content.text)) {
    throw new Error(
      'content has the docstring as the collapsed view cuts it, so the rest would be lost. Change one clause with clojure_edit_replace_sexp, or read the form whole with name_pattern.',
    );
  }
  if (branch && content.forms !== 1) {
    throw new Error(
      `The form is the ${branch.feature.text} branch of a #?, which holds one form. Wrap the content in (do ...).`,
    );
  }
  const start = content.startsWithComment ? lead : node.start;
  const slot = slotIn(children, start, content.endsWithComment ? tail : node.end);
  return { splices: [replacement(text, slot, content)], notes: lostComments(tree, [node], [content.text]) };
}

function insert({ text, children }: Tree, found: Definition, content: Fragment, before: boolean): Edit {
  // A second form in a branch would be read as the next feature.
  const outer = found.branch?.conditional;
  const lead = outer?.start ?? found.lead;
  const at = before ? lead : pastTrailingBlanks(text, outer?.end ?? found.tail);
  const gap = `\n\n${indentAt(text, lead)}`;
  const added = before
    ? { text: content.text + gap, endsWithComment: false }
    : { ...content, text: gap + content.text };
  return {
    splices: [replacement(text, slotIn(children, at, at), added)],
    notes: outer
      ? [
          'The form is a branch of a #?, so the content went beside the whole #? and is read on every platform.',
        ]
      : [],
  };
}

const isRichComment = ({ kind, forms }: SyntaxNode) =>
  kind === 'list' && /^((clojure|cljs)\.core\/)?comment$/.test(forms[0]?.text ?? '');

/** After everything, but above the `(comment ...)` forms that end the file and the comments that lead to them. */
function append({ text, children, forms }: Tree, content: Fragment): Edit {
  const code = forms.findLast((form) => !isRichComment(form));
  let last = children.at(-1);
  if (code !== forms.at(-1)) {
    const next = code && children[children.indexOf(code) + 1];
    last = next?.kind === 'comment' && !text.slice(code?.end, next.start).includes('\n') ? next : code;
    // A shebang has to stay the first line.
    if (text.startsWith('#!')) last ??= children[0];
  }
  if (!last)
    return { splices: [{ start: 0, end: 0, text: content.text + (forms.length > 0 ? '\n\n' : '\n') }] };
  const at = pastTrailingBlanks(text, last.end);
  const slot = { start: at, end: at, previous: last };
  return { splices: [replacement(text, slot, { ...content, text: `\n\n${content.text}` })] };
}

function checkArguments({ operation, type, identifier, content }: FormEdit): void {
  if (operation !== 'append' && !identifier && type !== 'ns')
    throw new Error(`${operation} needs form_identifier. To add at the end of the file, use append.`);
  const isEmpty = /^[\s,]*$/.test(content);
  if (operation === 'delete' && !isEmpty)
    throw new Error('delete takes empty content, or none. To put this in the form’s place, use replace.');
  if (operation !== 'delete' && isEmpty)
    throw new Error(
      `content is empty.${operation === 'replace' ? ' To remove the form, use the operation delete.' : ''}`,
    );
}

function editOf(
  tree: Tree,
  operation: FormEdit['operation'],
  found: Definition | undefined,
  content: Fragment,
): Edit {
  if (!found) return append(tree, content);
  if (operation === 'delete') return remove(tree, found);
  return operation === 'replace'
    ? replace(tree, found, content)
    : insert(tree, found, content, operation === 'insert_before');
}

export function formChange(edit: FormEdit, syntax: Syntax): Change {
  const { path, operation } = edit;
  checkArguments(edit);
  return {
    path,
    async edit(file) {
      const tree = await treeOf(file, syntax);
      const found = operation === 'append' ? undefined : await findForm(tree, edit, syntax);
      const replaces = operation === 'replace' ? found?.node.text : undefined;
      const content = await fragment(
        edit.content,
        'content',
        { path: file.path, file: file.text, replaces },
        syntax,
      );
      if (!content.text && operation !== 'delete') throw new Error('content holds no form and no comment.');
      const { splices, notes = [] } = editOf(tree, operation, found, content);
      return { splices, notes: [...content.notes, ...notes], subject: found?.node };
    },
  };
}
