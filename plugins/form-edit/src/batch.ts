import { messageOf, type ToolContext, z } from 'replwright/plugin';
import type { Change, EditTool } from 'replwright/services';
import { OPERATIONS } from './edit-form.js';
import { clojureEdit, formSchema, replaceSexp, sexpSchema } from './tools.js';

const text = z.string().optional();

const editSchema = z.object({
  file_path: z.string(),
  form_type: text,
  form_identifier: text,
  operation: z.enum(OPERATIONS).optional(),
  content: text,
  line: z.number().int().optional(),
  match_form: text,
  new_form: text,
  old_string: text,
  new_string: text,
  replace_all: z.boolean().optional(),
});

const textSchema = editSchema.required({ old_string: true, new_string: true });

function complete<Schema extends z.ZodObject>(schema: Schema, edit: object): z.output<Schema> {
  const { data, error } = schema.safeParse(edit);
  if (data) return data;
  throw new Error(`it lacks ${error?.issues.map(({ path }) => path.join('.')).join(' and ')}.`);
}

function changesOf(edit: z.output<typeof editSchema>, context: ToolContext): Change[] {
  const { operation = 'replace' } = edit;
  // Some clients fill every field of a schema, so an empty one says nothing.
  const isOfForms = edit.form_type || edit.form_identifier || edit.match_form || operation === 'append';
  if (Boolean(isOfForms) === Boolean(edit.old_string))
    throw new Error('give form_identifier, match_form or both, or else old_string alone. append needs none.');
  const field = edit.match_form ? 'new_form' : edit.old_string ? 'new_string' : 'content';
  const stray = (['content', 'new_form', 'new_string'] as const).find(
    (other) => edit[other] && edit[other] !== edit[field],
  );
  if (stray) throw new Error(`this kind of edit takes its text as ${field}, and not as ${stray}.`);
  if (edit.match_form) {
    if (operation === 'append') throw new Error('append takes no match_form. Use insert_after.');
    const deletes = operation === 'delete' && !edit.new_form;
    if (operation === 'delete' && !deletes)
      throw new Error('delete takes no new_form. To put it in, use replace.');
    return replaceSexp.changes(
      complete(sexpSchema, deletes ? { ...edit, operation: 'replace', new_form: '' } : edit),
      context,
    );
  }
  if (!edit.old_string) return clojureEdit.changes(complete(formSchema, edit), context);
  if (operation !== 'replace' && (operation !== 'delete' || edit.new_string))
    throw new Error(`old_string can only be replaced, so ${operation} does not go with it. Use match_form.`);
  if (edit.line && edit.replace_all)
    throw new Error(
      'line does not limit old_string, so every place would change. Use match_form, or leave line out.',
    );
  const { file_path, old_string, new_string, replace_all } = complete(textSchema, edit);
  return [context.use('workspace').replaceText(file_path, old_string, new_string, replace_all)];
}

/** A line that earlier edits have moved could mean the form that was there, or the one that is now. */
function checkLine(line: number | undefined, before: string, now: string): void {
  if (!line || before === now) return;
  const [old, fresh] = [before, now].map((text) => text.split('\n')) as [string[], string[]];
  if (old.length !== fresh.length && old.slice(0, line).some((text, at) => text !== fresh[at])) {
    throw new Error(
      `earlier edits have moved line ${line}. Put the edits that name a line first, from the bottom up.`,
    );
  }
}

/** The changes of one edit, whose errors say which edit it was. `found` keeps each file's text before the batch. */
function numbered(
  edit: z.output<typeof editSchema>,
  index: number,
  found: Map<string, string>,
  context: ToolContext,
): Change[] {
  const blame = (error: unknown): never => {
    throw new Error(
      `Edit ${index + 1} (${edit.file_path}) failed, so no file was changed: ${messageOf(error)}`,
    );
  };
  try {
    return changesOf(edit, context).map((change) => ({
      ...change,
      async edit(file) {
        try {
          if (!found.has(file.path)) found.set(file.path, file.text);
          checkLine(edit.line, found.get(file.path) ?? '', file.text);
          return await change.edit(file);
        } catch (error) {
          return blame(error);
        }
      },
    }));
  } catch (error) {
    return blame(error);
  }
}

const schema = z.object({ edits: z.array(editSchema).min(1) });

export const batchEdit: EditTool<typeof schema> = {
  name: 'clojure_edit_batch',
  title: 'Edit in a batch',
  description:
    'Applies edits in order, in any files, all or none. Each has the arguments of clojure_edit, clojure_edit_replace_sexp or file_edit.',
  schema,
  changes({ edits }, context) {
    const found = new Map<string, string>();
    return edits.flatMap((edit, index) => numbered(edit, index, found, context));
  },
};
