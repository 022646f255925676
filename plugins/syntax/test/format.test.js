import { spliced } from 'replwright/plugin';
import { describe, expect, test } from 'vitest';
import { styleOf } from '../src/format/config.js';
import { formatSplices } from '../src/format/index.js';
import { parse } from '../src/parse/parser.js';

const format = async (text, config = '{}') =>
  spliced(text, await formatSplices(parse(text), styleOf(parse(config).forms[0]).style));

describe('by default', () => {
  test.each([
    ['(f a\nb)', '(f a\n   b)'],
    ['(f\na)', '(f\n a)'],
    ['(let [a 1\nb 2]\na)', '(let [a 1\n      b 2]\n  a)'],
    ['(if a b\nc)', '(if a b\n    c)'],
    ['(defrecord R []\nP\n(m [_]\n1))', '(defrecord R []\n  P\n  (m [_]\n    1))'],
    ['(letfn [(f [x]\nx)]\n1)', '(letfn [(f [x]\n          x)]\n  1)'],
    ['(with-thing a\nb)', '(with-thing a\n  b)'],
    ['#?(:clj a\n:cljs b)', '#?(:clj a\n   :cljs b)'],
    ['( a(b) )  \n\n\n\n[ c ]', '(a (b))\n\n[c]'],
    ['(f "a  \n   b"\n;; c\nd)', '(f "a  \n   b"\n;; c\n   d)'],
    ['{:a    1}', '{:a    1}'],
    ['(defprotocol P\n(^:m\nf [x]))', '(defprotocol P\n  (^:m\n   f [x]))'],
    ['(#?(:clj ^:m defprotocol) P\n(f [x]))', '(#?(:clj ^:m defprotocol) P\n  (f [x]))'],
    ['`(~ @a)', '`(~ @a)'],
  ])('%j', async (text, expected) => expect(await format(text)).toBe(expected));
});

describe('with a config', () => {
  const block = '[[:block 1]]';
  test.each([
    [`{:extra-indents {in-tx ${block}}}`, '(in-tx db\n  a)'],
    [`{:extra-indents {#re "^in-" ${block}}}`, '(in-tx db\n  a)'],
    [`{:indents {in-tx ${block}}}`, '(when a\n      b)'],
    [
      `{:extra-indents {my.db/in-tx ${block}}}`,
      '(ns a (:require [my.db :as d]))\n(d/in-tx db\n  a)\n(e/in-tx db\n         a)',
    ],
    [`{:extra-indents {my.db/in-tx ${block}} :alias-map {"d" "my.db"}}`, '(d/in-tx db\n  a)'],
    [`{:extra-indents {my.db/in-tx ${block}} :refer-map {"in-tx" "my.db"}}`, '(in-tx db\n  a)'],
    ['{:function-arguments-indentation :cursive}', '(f\n  a)\n([]\n a)'],
    ['{:function-arguments-indentation :zprint}', '(f\n  a)\n(1\n a)'],
    ['{:indent-line-comments? true}', '(do\n  ;; c\n  a)'],
  ])('%s indents %j', async (config, expected) =>
    expect(await format(expected.replace(/^ +/gm, ''), config)).toBe(expected),
  );

  test.each([
    ['{:indentation? false}', '(f a\nb)', '(f a\nb)'],
    ['{:remove-surrounding-whitespace? false}', '( a )', '( a )'],
    ['{:insert-missing-whitespace? false}', '(a(b))', '(a(b))'],
    ['{:remove-trailing-whitespace? false}', 'a  \nb', 'a  \nb'],
    ['{:remove-consecutive-blank-lines? false}', 'a\n\n\n\nb', 'a\n\n\n\nb'],
    ['{:remove-multiple-non-indenting-spaces? true}', '{:a    1}', '{:a 1}'],
    ['{:split-keypairs-over-multiple-lines? true}', '{:a 1 :b 2}', '{:a 1\n :b 2}'],
    [
      '{:remove-blank-lines-in-forms? true}',
      '(defn f []\n\n  [1\n\n   2])\n\n(f)',
      '(defn f []\n  [1\n   2])\n\n(f)',
    ],
    ...['(let [a 1\n\n      b 2])', '(cond\n  a 1\n\n  b 2)', '{:a 1\n\n :b 2}'].map((text) => [
      '{:remove-blank-lines-in-forms? true}',
      text,
      text,
    ]),
    [
      '{:remove-blank-lines-in-forms? true :blank-line-forms {f :all}}',
      '(f\n\n (cond\n\n   a))',
      '(f\n\n (cond\n   a))',
    ],
    [
      '{:remove-blank-lines-in-forms? true :extra-blank-line-forms {f #{1}}}',
      '(f [a\n\nb] [c\n\nd])',
      '(f [a\n    b] [c\n\n        d])',
    ],
  ])('%s on %j', async (config, text, expected) => expect(await format(text, config)).toBe(expected));
});

describe('columns', () => {
  const [maps, forms] = [':align-map-columns? true', ':align-form-columns? true'];
  test.each([
    [maps, '{:a   1\n :bbb 2}'],
    [maps, '{:a   1,   :b 2\n :ccc 333, :d 4}'],
    [maps, '{:a   {:b  1\n       :cc (f 2\n              3)}\n;; c\n :ddd "x\ny"}'],
    [maps, '{:a 1\n :long\n 2}'],
    [maps, '(let [a 1\n      bb 2])'],
    [`${maps} :remove-multiple-non-indenting-spaces? true`, '{:a  1\n :bb 2}'],
    [`${maps} :align-single-column-lines? true`, '{:a    1\n :long\n 2}'],
    [`${maps} :max-column-alignment-gap 3`, '{:a 1\n :bbb   2\n :ccccc 3}'],
    [maps, '{:a   1\n\n :bbb 2}'],
    [`${maps} :blank-lines-separate-alignment? true`, '{:a  1\n :bb 2\n\n :cccc 3}'],
    [forms, '(let [a  {:b 1\n          :cc 2}\n      dd 3]\n  [a 1\n   dd 2])'],
    [`${forms} :extra-aligned-forms {f #{1}}`, '(f 0 [a  1\n      bb 2])\n(let [a  1\n      bb 2])'],
    [`${forms} :aligned-forms {cond :all}`, '(cond\n  a  1\n  bb 2)\n(let [a 1\n      bb 2])'],
  ])('{%s} gives %j', async (options, expected) => {
    expect(await format(expected.replace(/^ +/gm, '').replace(/ +/g, ' '), `{${options}}`)).toBe(expected);
    expect(await format(expected, `{${options}}`)).toBe(expected);
  });

  test('that are too wide close up', async () =>
    expect(await format('{:a      1\n :bb     (f 2\n            3)}', `{${maps}}`)).toBe(
      '{:a  1\n :bb (f 2\n        3)}',
    ));
});
