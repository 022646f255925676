import { testCases } from 'replwright/testing';
import { test } from 'vitest';
import { outcomeIn } from '../../../test/support/outcome.js';

const swap = (name, before, match_form, new_form, outcome, replace_all) => ({
  name,
  tool: 'clojure_edit_replace_sexp',
  files: { 'a.clj': before },
  args: { file_path: 'a.clj', match_form, new_form, replace_all },
  ...outcomeIn('a.clj', outcome),
});

testCases(test, {}, [
  swap('whitespace, commas and comments do not count', '(f (+ 1, ; one\n   2))', '(+ 1 2)', '3', '(f 3)'),
  swap('several forms in a row', '(let [a 1 b 2] a)', 'b 2', 'c 3', '(let [a 1 c 3] a)'),
  swap(
    'not in a string, a comment or a discard',
    '"(f)" ; (f)\n#_(f) (f)',
    '(f)',
    '(g)',
    '"(f)" ; (f)\n#_(f) (g)',
  ),
  swap('not part of a symbol', '(inc increment)', 'inc', 'dec', '(dec increment)'),
  swap('whitespace in a string counts', '(f "a  b")', '"a b"', '1', /not in the file/),
  swap(
    'CRLF',
    '(def a\r\n  1)\r\n(def b 2)\r\n',
    '(def a\n  1)',
    '(def a\n  5)',
    '(def a\r\n  5)\r\n(def b 2)\r\n',
  ),
  swap(
    'replacement patterns are text',
    '(f x)',
    'x',
    '(str "$$" $ "$&" "$\'")',
    '(f (str "$$" $ "$&" "$\'"))',
  ),
  swap(
    'a fragment',
    '(defn total [items]\n  0)',
    '(defn total [items]',
    '(defn sum [xs]',
    /whole forms.*file_edit/s,
  ),
  swap('several matches', '(f x)\n(g x)', 'x', 'y', /2 times, at lines 1, 2/),
  swap('replace_all', '(f x)\n(g x)', 'x', '(h x)', '(f (h x))\n(g (h x))', true),
  swap('a near miss', '\n(assoc m :a 1)', '(assoc m :a 2)', '1', /starts the same way is at line 2/),
  swap('delete in a line', '(f a b c)', 'b', '', '(f a c)'),
  swap('delete a line', '(do\n  (a)\n  (b)\n  (c))', '(b)', '', '(do\n  (a)\n  (c))'),
  swap('delete the last line', '(do\n  (a)\n  (b))', '(b)', '', '(do\n  (a))'),
  swap('delete neighbours', '[x x x y]', 'x', '', '[y]', true),
  swap('a closer stays out of a comment', '[a ; why\n b]', 'b', '', '[a ; why\n ]'),
  swap('tokens do not fuse', '[a(b)c]', '(b)', 'x', '[a x c]'),
  swap('nor after a name that ends as a prefix does', '[a_(b)]', '(b)', 'x', '[a_ x]'),
  swap('nor around a deletion', '[\\((b)c]', '(b)', '', '[\\( c]'),
  swap('an unquote does not become a splice', '`(~a)', 'a', '@b', '`(~ @b)'),
  swap('a feature keeps its form', '#?(:clj 1 :cljs 2)', '1', '', /each feature takes one form/),
  swap('a prefix keeps its form', '[@a b]', 'a', '', /prefix would fall on another form/),
  swap('a map keeps its pairs', '{:a 1 :b 2}', '1', '', /key without a value/),
  swap('#() stays unnested', '#(f %)', '%', '#(g %)', /cannot be nested/),
]);

const insert = (operation) => (name, before, match, fresh, outcome) => {
  const made = swap(`${operation}: ${name}`, before, match, fresh, outcome);
  return { ...made, args: { ...made.args, operation } };
};
const [before, after] = ['insert_before', 'insert_after'].map(insert);

testCases(test, {}, [
  before('in a line', '(f a c)', 'c', 'b', '(f a b c)'),
  after('in a line', '(f a)', 'a', 'b', '(f a b)'),
  before('above its comment', '(do\n  ;; why\n  (b))', '(b)', '(a)', '(do\n  (a)\n  ;; why\n  (b))'),
  after('below its comment', '(do\n  (a) ; why\n  (c))', '(a)', '(b)', '(do\n  (a) ; why\n  (b)\n  (c))'),
  after('a comment hides no closer', '[a]', 'a', 'b ; why', '[a\n b ; why\n ]'),
  after('at the top level', '(a)\r\n', '(a)', '(b)', '(a)\r\n\r\n(b)\r\n'),
  before('not under a prefix', "(f 'a)", 'a', 'b', /prefix would fall/),
  before('not half a branch', '#?(:clj a)', 'a', 'b', /each feature takes one form/),
  before('nothing', '(f a)', 'a', '', /nothing to insert/),
  {
    ...swap('a comment that goes is named', '(f (+ 1 ; one\n   #_old 2))', '(+ 1 2)', '3', '(f 3)'),
    reply: /2 comments were removed.*\n {2}line 1: ; one\n {2}line 2: #_old/,
  },
  {
    ...swap('one between the matched forms too', '[a ; why\n b]', 'a b', 'c', '[c]'),
    reply: /A comment was removed.*\n {2}line 1: ; why/,
  },
  {
    ...swap('but not one that the caller has seen', '[a ; why\n b]', 'a ; why\nb', 'c', '[c]'),
    reply: /^(?!.*removed)/s,
  },
]);

const inBatch = (name, edit, outcome) => ({
  name: `in a batch, ${name}`,
  tool: 'clojure_edit_batch',
  files: { 'a.clj': '(f a)\n' },
  args: { edits: [{ file_path: 'a.clj', ...edit }] },
  ...outcomeIn('a.clj', outcome),
});

testCases(test, {}, [
  inBatch('an insertion', { match_form: 'a', new_form: 'b', operation: 'insert_before' }, '(f b a)\n'),
  inBatch('a deletion', { match_form: 'a', operation: 'delete' }, '(f)\n'),
  inBatch('an appended form', { operation: 'append', content: '(g)' }, '(f a)\n\n(g)\n'),
  inBatch(
    'no appending to a match',
    { match_form: 'a', new_form: 'b', operation: 'append' },
    /append takes no match_form/,
  ),
  inBatch(
    'no insertion by text',
    { old_string: 'a', new_string: 'b', operation: 'insert_after' },
    /only be replaced/,
  ),
]);
