import { testCases } from 'replwright/testing';
import { describe, test } from 'vitest';
import { outcomeIn } from '../../../test/support/outcome.js';

/** A `clojure_edit` of `a.clj`. `form` is the type and the identifier. */
function edit(name, before, form, operation, content, outcome, more = {}) {
  const [form_type, ...identifier] = form.split(' ');
  return {
    name,
    tool: 'clojure_edit',
    files: { 'a.clj': before },
    args: {
      file_path: 'a.clj',
      form_type,
      form_identifier: identifier.join(' '),
      operation,
      content,
      ...more,
    },
    ...outcomeIn('a.clj', outcome),
  };
}

const replace = (name, before, form, content, outcome, more) =>
  edit(name, before, form, 'replace', content, outcome, more);

describe('finding a form', () => {
  const areas = '(defmethod area :circle [c] 1)\n(defmethod area :circle [c] 2)\n';
  const branches = '#?(:clj (defn f [] 1)\n   :cljs (defn f [] 2))\n';
  testCases(test, {}, [
    replace('defn finds defn-', '(defn- f [] 1)', 'defn f', '(defn- f [] 2)', '(defn- f [] 2)'),
    replace('metadata is skipped', '(def ^:private ^{:a 1} x 1)', 'def x', '(def x 2)', '(def x 2)'),
    replace(
      'an alias may be left out',
      '(s/def ::id int?)',
      'def ::id',
      '(s/def ::id nat?)',
      '(s/def ::id nat?)',
    ),
    replace(
      'the type as written wins',
      '(def x 1)\n(s/def x 2)',
      's/def x',
      '(s/def x 3)',
      '(def x 1)\n(s/def x 3)',
    ),
    replace(
      'any identifier finds the ns',
      '(ns a.b)\n(def ns 1)',
      'ns ns',
      '(ns a.c)',
      '(ns a.c)\n(def ns 1)',
    ),
    replace(
      'dispatch values compare as data',
      '(defmethod u/convert [:feet,  :inches] [x] 1)\n(defmethod u/convert [:inches :feet] [x] 2)',
      'defmethod convert [:feet :inches]',
      '(def x)',
      '(def x)\n(defmethod u/convert [:inches :feet] [x] 2)',
    ),
    ...['do', 'let [a 1]', 'when a', 'comment'].map((head) =>
      replace(`inside (${head})`, `(${head}\n  (def x 1))`, 'def x', '(def x 2)', `(${head}\n  (def x 2))`),
    ),
    replace(
      'a top-level form wins',
      '(comment (def x 1))\n(def x 2)',
      'def x',
      '(def x 3)',
      '(comment (def x 1))\n(def x 3)',
    ),
    replace(
      'a discarded form is none',
      '#_(def x 1)\n(def x 2)',
      'def x',
      '(def x 3)',
      '#_(def x 1)\n(def x 3)',
    ),
    replace(
      'two equal methods',
      areas,
      'defmethod area :circle',
      '1',
      /ambiguous.*\n {2}line 1.*\n {2}line 2/,
    ),
    replace('one in each branch', branches, 'defn f', '1', /line 1: defn f, in #\? :clj\n {2}line 2/),
    replace('line picks one', areas, 'defmethod area :circle', ':x', '(defmethod area :circle [c] 1)\n:x\n', {
      line: 2,
    }),
    replace('a line without it', areas, 'defmethod area :circle', ':x', /No defmethod .* at line 9/, {
      line: 9,
    }),
    replace(
      'a scratch copy of another type',
      '(comment (def c 1))\n(defonce c 2)',
      'def c',
      '1',
      /line 2: defonce c/,
    ),
    edit(
      "a linter's marker goes with its form",
      '#_:clj-kondo/ignore\n(def a 1)\n(def b 2)',
      'def a',
      'delete',
      '',
      '(def b 2)',
    ),
    replace('a near miss', '(defn total [] 1)', 'defn totl', '1', /Near misses:\n {2}line 1: defn total/),
    replace('another type', '(defmacro m [] 1)', 'defn m', '1', /line 1: defmacro m/),
    replace('a branch holds one form', branches, 'defn f', '(def a) (def b)', /Wrap the content/, {
      line: 1,
    }),
  ]);
});

describe('the bytes around it', () => {
  const odd = '(def sizes {:s    1  :xxl  9})\n\n\n\n(defn odd []\n       1)  \n';
  const commented = ';; rounds up\n(defn ceil2 [x] x)';
  const dollars = '(as-> n $ (str "$$" $ "$&" "$\'"))';
  const documented = '(ns a\n  "One.\n  Two.")';
  testCases(test, {}, [
    replace(
      'stay',
      `${odd}(defn area [r] r)`,
      'defn area',
      '(defn area [r]\n(* r r))',
      `${odd}(defn area [r]\n  (* r r))`,
    ),
    replace('replacement patterns are text', '(def a 1)', 'def a', dollars, dollars),
    replace(
      'CRLF and a BOM',
      '\ufeff(def a 1)\r\n(def b 2)\r\n',
      'def a',
      '(def a\n  5)\n',
      '\ufeff(def a\r\n  5)\r\n(def b 2)\r\n',
    ),
    replace(
      'after wide characters',
      '(def s "größe λ 🙂") (def t 1)',
      'def t',
      '(def t 2)',
      '(def s "größe λ 🙂") (def t 2)',
    ),
    replace('a comment block stays', commented, 'defn ceil2', '(def c)', ';; rounds up\n(def c)'),
    replace('a new block takes its place', commented, 'defn ceil2', ';; new\n(def c)', ';; new\n(def c)'),
    replace(
      'a last comment hides nothing',
      '(do (def a 1))',
      'def a',
      '(def a 2) ; why',
      '(do (def a 2) ; why\n    )',
    ),
    replace(
      'a docstring cut by the collapsed view',
      documented,
      'ns a',
      '(ns a "One. ..." (:require b))',
      /rest would be lost/,
    ),
    edit(
      'an insertion goes above the block',
      commented,
      'defn ceil2',
      'insert_before',
      '(def eps 0.1)',
      `(def eps 0.1)\n\n${commented}`,
    ),
    edit(
      'and after a trailing comment',
      '(def a 1) ; one\n',
      'def a',
      'insert_after',
      '(def b 2)',
      '(def a 1) ; one\n\n(def b 2)\n',
    ),
    edit(
      'beside a #?, not in it',
      '#?(:clj (def a 1))',
      'def a',
      'insert_after',
      '(def b 2)',
      '#?(:clj (def a 1))\n\n(def b 2)',
    ),
    edit(
      'delete takes the block',
      `(def a)\n\n${commented}\n\n(def b)\n`,
      'defn ceil2',
      'delete',
      '',
      '(def a)\n\n(def b)\n',
    ),
    edit('delete the last form', '(def a)\r\n\r\n(def b)', 'def b', 'delete', '', '(def a)'),
    edit('delete a branch', '#?(:clj (def a) :cljs (def b))', 'def a', 'delete', '', '#?(:cljs (def b))'),
    edit('delete with content', '(def a)', 'def a', 'delete', '(def b)', /takes empty content/),
    replace('replace without content', '(def a)', 'def a', ' ', /use the operation delete/),
  ]);
});

describe('faulty input', () => {
  testCases(test, {}, [
    {
      ...replace(
        'is repaired, and says so',
        '(def a)\n(def b)',
        'def a',
        '(defn a [x]\n  (inc x)',
        '(defn a [x]\n  (inc x))\n(def b)',
      ),
      reply: 'Repaired content: added ) at line 2, column 10.',
    },
    ...['{:a}', '#(#(%))', '1abc', '"\\q"', '{:a 1 :a 2}', '"open'].map((value) =>
      replace(
        `${value} is refused`,
        '(def a)',
        'def a',
        `(def a ${value})`,
        /Nothing was written.*line 1, column \d+/,
      ),
    ),
    replace(
      'a broken neighbour does not block',
      '(defn a [\n\n(def b 1)\n',
      'def b',
      '(def b 2)',
      '(defn a [\n\n(def b 2)\n',
    ),
    replace(
      'a broken form is mended',
      '(defn a [\n\n(def b 1)\n',
      'defn a',
      '(defn a [])',
      '(defn a [])\n\n(def b 1)\n',
    ),
    {
      name: 'a file that is not Clojure',
      tool: 'clojure_edit',
      files: { 'q.sql': '(def a)' },
      args: { file_path: 'q.sql', form_type: 'def', form_identifier: 'a', operation: 'delete', content: '' },
      error: 'Use file_edit',
    },
    {
      name: 'a bb script is Clojure',
      tool: 'clojure_edit',
      files: { 'bin/sync': '#!/usr/bin/env bb\n(def a 1)\n' },
      args: {
        file_path: 'bin/sync',
        form_type: 'def',
        form_identifier: 'a',
        operation: 'insert_before',
        content: '(def b)',
      },
      after: { 'bin/sync': '#!/usr/bin/env bb\n(def b)\n\n(def a 1)\n' },
    },
  ]);
});

describe('append', () => {
  const append = (name, before, outcome, content = '(def z)') => ({
    ...edit(name, before, '', 'append', content, outcome),
    args: { file_path: 'a.clj', operation: 'append', content },
  });
  testCases(test, {}, [
    append('at the end', '(def a)\n;; last\n', '(def a)\n;; last\n\n(def z)\n'),
    append(
      'with a BOM, CRLF and no final newline',
      '\ufeff(a)\r\n(b) ; b',
      '\ufeff(a)\r\n(b) ; b\r\n\r\n(def z)',
    ),
    append('to an empty file', '', '(def z)\n'),
    append(
      'above the last (comment) forms and their heading',
      '(comment 0)\n(def a) ; a\n\n;; Scratch\n\n(comment 1)\n\n(comment 2)\n;; end\n',
      '(comment 0)\n(def a) ; a\n\n(def z)\n\n;; Scratch\n\n(comment 1)\n\n(comment 2)\n;; end\n',
    ),
    append('to nothing but a (comment)', '(comment 1)\n', '(def z)\n\n(comment 1)\n'),
    append(
      'below a shebang',
      '#!/usr/bin/env bb\n(comment 1)\n',
      '#!/usr/bin/env bb\n\n(def z)\n(comment 1)\n',
    ),
    append('with repair', '(def a)\n', '(def a)\n\n(def z [])\n', '(def z []'),
    append('nothing', '(def a)\n', /content is empty/, ''),
  ]);
});

testCases(test, {}, [
  edit('delete needs no content', '(def a)\n\n(def b)\n', 'def a', 'delete', undefined, '(def b)\n'),
  edit('replace does', '(def a)', 'def a', 'replace', undefined, /content is empty/),
  edit('and a form', '(def a)', '', 'replace', '(def b)', /needs form_identifier/),
  {
    ...replace('a comment that goes is named', '(def a ; why\n  1)', 'def a', '(def a 2)', '(def a 2)'),
    reply: 'line 1: ; why',
  },
]);
