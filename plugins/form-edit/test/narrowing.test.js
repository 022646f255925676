import { testCases } from 'replwright/testing';
import { test } from 'vitest';

const SOURCE = '(defn f [x]\n  (inc x))\n\n(defn g [x]\n  #_:clj-kondo/ignore\n  (dec x))\n';
const sexp = (name, args, outcome) => ({
  name,
  tool: 'clojure_edit_replace_sexp',
  args: { file_path: 'a.clj', match_form: 'x', new_form: 'n', ...args },
  ...outcome,
});
const having = (old, fresh) => ({ after: { 'a.clj': SOURCE.replace(old, fresh) } });
const renamed = having('[x]\n  (inc x)', '[n]\n  (inc n)');

testCases(test, { files: { 'a.clj': SOURCE } }, [
  sexp(
    'a named form limits replace_all',
    { form_type: 'defn', form_identifier: 'f', replace_all: true },
    renamed,
  ),
  sexp('a line picks a match', { line: 6 }, having('(dec x)', '(dec n)')),
  sexp(
    'a match elsewhere is named',
    { match_form: 'dec', form_identifier: 'f' },
    { error: 'is not in f, but at line 6.' },
  ),
  sexp(
    'a type alone names no form',
    { form_type: 'defn', replace_all: true },
    { error: 'needs form_identifier' },
  ),
  sexp(
    'an insertion leaves a linter’s marker on its form',
    { match_form: '(dec x)', new_form: '(prn x)', operation: 'insert_before' },
    having('#_', '(prn x)\n  #_'),
  ),
  {
    name: 'a batch limits replace_all too',
    tool: 'clojure_edit_batch',
    args: {
      edits: [
        { file_path: 'a.clj', form_identifier: 'f', match_form: 'x', new_form: 'n', replace_all: true },
      ],
    },
    ...renamed,
  },
  {
    name: 'a line cannot limit a replacement of text',
    tool: 'clojure_edit_batch',
    args: { edits: [{ file_path: 'a.clj', line: 2, old_string: 'x', new_string: 'n', replace_all: true }] },
    error: 'line does not limit old_string',
  },
  {
    name: 'a definition needs no type',
    tool: 'clojure_edit',
    files: { 'a.clj': '(def f 1)\n(prn f)\n' },
    args: { file_path: 'a.clj', form_identifier: 'f', operation: 'replace', content: '(def f 2)' },
    after: { 'a.clj': '(def f 2)\n(prn f)\n' },
  },
]);
