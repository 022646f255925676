import { join } from 'node:path';
import { BINDING_FORMS } from 'replwright/plugin';
import { testProject } from 'replwright/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FILES } from './support.js';

let project;
beforeAll(async () => {
  project = await testProject({ files: FILES });
});
afterAll(() => project.close());

async function codeOf(form, extension = '.clj') {
  const text = `(ns a (:require [lib :as l] [clojure.string :as str]) (:import (java.util Date)))\n${form}`;
  const file = await project.use('analysis').file(join(project.dir, `src/a${extension}`), text);
  return file.code(text.length - 1);
}

/** The call whose head is written so. */
async function callOf(form, head) {
  const [code] = await codeOf(form);
  return code.calls.find((call) => call.head.text === head);
}

const texts = (nodes) => nodes.map(({ text }) => text);
const member = (name, owner, field = false) => ({ kind: 'member', name, class: owner, field });

test.each([
  ['(str/join "," [1])', 'str/join', { kind: 'var', id: 'clojure.string/join' }, ['","', '[1]']],
  ['(if 1 2)', 'if', { kind: 'var', id: 'clojure.core/if' }, ['1', '2']],
  ['(defn f [] (f 1))', 'f', { kind: 'var', id: 'a/f' }, ['1']],
  ['(::l/id {})', '::l/id', { kind: 'keyword', id: ':lib/id' }, ['{}']],
  ['(.trim "a")', '.trim', member('trim'), ['"a"'], '"a"'],
  ['(.-x "a")', '.-x', member('x', undefined, true), ['"a"'], '"a"'],
  ['(Math/abs 1)', 'Math/abs', member('abs', 'java.lang.Math'), ['1']],
  ['(String/.trim "a")', 'String/.trim', member('trim', 'java.lang.String'), ['"a"'], '"a"'],
  ['(. Math abs 1)', 'abs', member('abs', 'java.lang.Math'), ['1']],
  ['(. "a" (charAt 1))', 'charAt', member('charAt'), ['"a"', '1'], '"a"'],
  ['(.. "a" trim (charAt 1))', 'charAt', member('charAt'), ['trim', '1'], 'trim'],
  ['(Date. 1)', 'Date.', { kind: 'constructor', class: 'java.util.Date' }, ['1']],
  ['(new Date 1)', 'new', { kind: 'constructor', class: 'java.util.Date' }, ['1']],
  ['(java.io.File/new "a")', 'java.io.File/new', { kind: 'constructor', class: 'java.io.File' }, ['"a"']],
  ['(nope 1)', 'nope', { kind: 'other' }, ['1']],
])('the callee of %s', async (form, head, callee, args, receiver) => {
  const call = await callOf(form, head);
  expect([call.callee, texts(call.args), call.receiver?.text]).toEqual([callee, args, receiver]);
});

test.each([
  ['(-> 1 inc (max 2))', ['inc', '2'], '->', 0],
  ['(->> 1 (+ 3) (max 2))', ['2', '(+ 3)'], '->>', 1],
  ['(-> 1 inc (max 2) (cond-> true dec))', ['inc', '2'], '->', 0],
  ['(-> 1 inc (->> (max 2)))', ['2', 'inc'], '->>', 1],
  ['(some-> 1 inc max)', ['inc'], 'some->', 0],
  ['(some->> 1 (max 2))', ['2', '1'], 'some->>', 1],
  ['(cond-> 1 true (max 2))', ['1', '2'], 'cond->', 0],
  ['(cond->> 1 true inc false (max 2))', ['2', 'inc'], 'cond->>', 1],
  ['(doto 1 inc (max 2))', ['1', '2'], 'doto', 0],
])('what %s threads', async (form, args, macro, index) => {
  const call = await callOf(form, 'max');
  expect([texts(call.args), call.threaded.by.coreForm, call.threaded.index]).toEqual([args, macro, index]);
  expect(call.threaded.by.steps).toContain(call);
  expect(call.code.meaningOf(call.node).call).toBe(call);
});

test.each([
  ['(let [x (inc 1)] (max x))', { init: '(inc 1)', takes: 'value', path: [] }],
  ['(let [x 1 x 2] (max x))', { init: '2' }],
  ['(as-> 1 x (inc x) (max x))', { init: '(inc x)' }],
  ['(as-> 1 x (max x) (inc x))', { init: '1' }],
  ['(loop [x 1] (max x))', { init: undefined, takes: 'loop' }],
  ['(for [x [1]] (max x))', { init: undefined, takes: 'element' }],
  ['(for [y [1] :let [x y]] (max x))', { init: 'y' }],
  ['(l/with-conn [x 1] (max x))', { init: undefined }],
  ['(fn [a ^String x] (max x))', { hint: 'String', takes: 'parameters', path: [{ index: 1 }] }],
  ['(fn [a & [x]] (max x))', { path: [{ from: 1 }, { index: 0 }] }],
  ['(let [{:keys [x] :or {x 3}} {}] (max x))', { init: undefined, fallback: '3', path: [{ key: ':x' }] }],
  ['(let [{{:app/keys [x]} "k"} {}] (max x))', { path: [{ key: '"k"' }, { key: ':app/x' }] }],
  ['(let [{:as x} {:a 1}] (max x))', { init: '{:a 1}', path: [] }],
  ['#(max %2)', { path: [{ index: 1 }] }],
])('the local in %s', async (form, expected) => {
  const { code, args } = await callOf(form, 'max');
  const { init, hint, path, pattern, fallback, uses } = code.meaningOf(args[0]).binding;
  expect({ init: init?.text, hint, path, takes: pattern?.takes, fallback: fallback?.text }).toMatchObject(
    expected,
  );
  expect(uses).toEqual([args[0].start]);
});

test.each([
  ['(l/timed (max 1))', { sure: true, runtimes: ['clj'], macros: [] }],
  ['(l/query (max 1))', { sure: false, placement: 'operand', macros: [{ name: 'l/query', certain: true }] }],
  ['(l/query (inc (max 1)))', { sure: true, macros: [{ name: 'l/query' }] }],
  ['(l/query [max] (inc (max 1)))', { sure: false, placement: 'inner' }],
  ['(l/query (inc (max 1)) :into {:keys [max]})', { sure: false, placement: 'inner' }],
  ["'(max 1)", { sure: false, quoted: 'quote', runtimes: [] }],
  ['`(max 1)', { sure: false, quoted: 'syntax-quote', id: 'clojure.core/max' }],
  ['`(inc ~(max 1))', { sure: true, quoted: undefined }],
  ['(comment (max 1))', { dormant: true, runtimes: [] }],
  ['(let [max inc] (max 1))', { id: undefined }],
])('what surrounds the call in %s', async (form, expected) => {
  const call = await callOf(form, 'max');
  expect(Object.fromEntries(Object.keys(expected).map((key) => [key, call[key]]))).toMatchObject(expected);
});

test('a form with conditionals has its calls once for each platform', async () => {
  const codes = await codeOf('(max #?(:clj 1 :cljs 2) #?@(:cljs [3]))', '.cljc');
  expect(codes.map(({ platform, calls: [call] }) => [platform, call.runtimes, texts(call.args)])).toEqual([
    [':clj', ['clj'], ['1']],
    [':cljs', ['cljs'], ['2', '3']],
  ]);
});

test('a node tells what holds it', async () => {
  const { code, node, args } = await callOf('(let [x (max [1])] (-> x dec inc))', 'max');
  expect(code.patternOf(node).node.text).toBe('x');
  expect(code.callAround(node).coreForm).toBe('let');
  expect(code.callAround(args[0].forms[0]).id).toBe('clojure.core/max');
  expect(code.originOf(code.calls[0].args[1]).text).toBe('inc');
  const step = code.calls.find(({ head }) => head.text === 'dec');
  expect(code.argumentOf(step.node).call.id).toBe('clojure.core/inc');
});

test.each([...BINDING_FORMS])(
  'the walk reads the vector of %s as the list of binding forms says',
  async (name, binds) => {
    const head = name === 'go-loop' ? 'clojure.core.async/go-loop' : name;
    const { bindingVectors, code } = await callOf(`(${head} [x 1] x)`, head);
    expect(texts(bindingVectors[0].forms)).toEqual(['x', '1']);
    expect(code.bindings.length).toBe(binds === 'local' ? 1 : 0);
  },
);
