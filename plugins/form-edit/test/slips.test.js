import { testCases } from 'replwright/testing';
import { test } from 'vitest';

const batch = (edit) => ({ tool: 'clojure_edit_batch', args: { edits: [{ file_path: 'a.clj', ...edit }] } });
const CONFLICT = '(defn h [x]\n<<<<<<< HEAD\n  (dec x))\n=======\n  (- x 2))\n>>>>>>> topic\n';

testCases(test, { files: { 'a.clj': '(defn g [x]\n  (dec x))\n', 'conflict.clj': CONFLICT } }, [
  {
    name: 'dry_run inside an edit does not write',
    ...batch({ old_string: 'dec', new_string: 'inc', dry_run: 'diff' }),
    error: 'Give dry_run at the top',
  },
  {
    name: 'new text in the wrong field deletes no form',
    ...batch({ match_form: '(dec x)', new_form: '', content: '(- x 2)' }),
    error: 'takes its text as new_form, and not as content',
  },
  {
    name: 'nor any text',
    ...batch({ old_string: '(dec x)', new_string: '', new_form: '(- x 2)' }),
    error: 'takes its text as new_string, and not as new_form',
  },
  {
    name: 'a merge conflict is not repaired',
    tool: 'paren_repair',
    args: { file_path: 'conflict.clj' },
    error: 'merge conflict',
  },
]);
