import { testCases } from 'replwright/testing';
import { describe, expect, test } from 'vitest';
import { misindented } from '../src/misindented.js';
import { parse } from '../src/parse/parser.js';

function found(text) {
  const tree = parse(text);
  return tree.forms
    .flatMap((form) => misindented(tree, form))
    .map(({ offset, fact }) => `${tree.position(offset).line} ${fact.replace(/.* is /, '')}`);
}

test.each([
  ['(defn f []\n  (when x\n    (a))\n    (b))', '4 outside the (when …) of line 2'],
  ['(defn f []\n  (let [a 1])\n    a)', '3 outside the (let …) of line 2'],
  ['(defn f [])\n  (a)', '2 outside the (defn …) of line 1'],
  ['(f (g 1)\n      2)', '2 outside the (g …) of line 1'],
  ['(defn f []\n  (when x\n    (a)\n  (b)\n  (c)))', '4 inside the (when …) of line 2'],
  ['(if (ok? x\n  1\n  2))', '2 inside the (ok? …) of line 1'],
  ['(defn f []\n  (-> a)\n      (b))', '3 outside the (-> …) of line 2'],
  ['(let [a (f 1\n      b 2)]\n  a)', '2 inside the (f …) of line 1'],
  ['(defn f []\n  (a)\n\n(defn g []))', '4 inside the (defn …) of line 1'],
])('%j contradicts itself', (text, expected) => expect(found(text)).toEqual([expected]));

test.each([
  '(cond\n  (a x)\n    1\n  :else\n    2)',
  '(def f (fn [x]\n  x))',
  '(if (a)\n    b\n  c)',
  '(with-redefs\n [a b]\n  (c))',
  '(let [a 1\n     b 2]\n  a)',
  '{:users [{:id 1}\n        {:id 2}]}',
  '(defn f []\n  (let [a 1]\n  (g a)\n  a))',
  '[:ul\n [:li\n  [:a]\n (b)\n  [:i]]]',
  '(send [:ping]\n       {:wait 1})',
  '(is (= {:a 1}\n        (f)))',
  '(or (f "a")\n      (g))',
  '(map (fn [x]\n     (f x))\n     xs)',
  '["a" [:map\n     [:b 1]\n     [:c 2]]]',
  '(comment\n(a)\n(b))',
  '(defn f []\n(when x\n(a)))',
  '(defn f []\n\t(when x\n\t(a)))',
])('%j is only a style', (text) => expect(found(text)).toEqual([]));

describe('the formatter', () => {
  const before = '(defn f []\n  (g))\n';
  const edit = (name, old_string, new_string, reply) => ({
    name,
    tool: 'file_edit',
    files: { 'a.clj': before },
    args: { file_path: 'a.clj', old_string, new_string },
    after: { 'a.clj': '(defn f []\n  (when f\n    (f)))\n' },
    reply,
  });
  testCases(test, {}, [
    edit(
      'tells of one that it erases',
      before,
      '(defn f []\n  (when f\n  (f)))\n',
      'a.clj:3:5: warning: by its brackets this line is inside',
    ),
    edit(
      'but not of a fragment indented from its own start',
      '(g)',
      '(when f\n  (f))',
      /^(?![\s\S]*brackets)/,
    ),
  ]);
});
