import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startJvm } from '../support/jvm.js';
import { givenSource, sampleOf } from './analysis.js';
import { longestWait } from './edit.js';
import { call, interleaved, ours, timed, using } from './support.js';

const MODULE = {
  'src/bench/sum.clj': '(ns bench.sum)\n(defn sum [a b] (+ a b))\n',
  'test/bench/sum_test.clj':
    '(ns bench.sum-test (:require [bench.sum :as s] [clojure.test :refer [deftest is]]))\n(deftest adds (is (= 3 (s/sum 1 2))))\n',
};
const ONE_TEST = ['run_tests', { namespaces: ['bench.sum-test'] }, '1 passed'];

/** Gives `work` a server and a JVM on a folder, to which it has added a small module. */
async function withModule(folder, work) {
  for (const [path, text] of Object.entries(MODULE)) {
    mkdirSync(join(folder, path, '..'), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const jvm = await startJvm(folder);
  return using(ours(folder, [], { home: `${folder}-home` }), work).finally(jvm.stop);
}

/** The calls that read the most. Each is a tool, its arguments, and words that its reply must hold. */
function widestCalls({ symbols, largest }) {
  const [symbol] = symbols;
  const dry = { dry_run: 'diff' };
  return [
    ['run_tests', {}, '1 passed'],
    ['find_symbol', { query: '*a*' }, 'more of'],
    ['find_references', { symbol: 'clojure.core/map' }, 'references'],
    ['find_references', { symbol: ':id' }, 'references'],
    ['find_references', { symbol, depth: 3 }, 'caller'],
    ['clojure_lint', { unused: true }, 'findings'],
    ['clojure_edit_ns', { file_path: largest.path, clean: true, ...dry }],
    ['rename_symbol', { symbol: largest.namespace, new_name: 'bench.largest' }, 'bench.largest'],
    ['undo_edit', {}],
    ['rename_symbol', { symbol: ':db/id', new_name: ':bench/id', ...dry }],
    ['grep', { pattern: 'defn', output_mode: 'content' }, 'defn'],
  ];
}

/** Work on one file comes in larger pieces than work on many. */
async function inOneFile(folder, row) {
  const user = (index) =>
    `(defn f${index}\n  [x y]\n  (let [z (base x y)]\n    (when (pos? z)\n      (map #(str "," % z ::k) (range x)))))\n\n`;
  const users = Array.from({ length: 10_000 }, (_, index) => user(index)).join('');
  mkdirSync(folder);
  writeFileSync(join(folder, 'one.clj'), `(ns one)\n\n(defn base [x y] (+ x y))\n\n${users}`);
  const wait = await using(ours(folder), (client) =>
    longestWait(client, () =>
      call(client, 'rename_symbol', { symbol: 'one/base', new_name: 'basis' }, 'basis'),
    ),
  );
  row('The longest wait during a rename of 10,000 uses in one file of 1 MB', wait, 100, 'ms', 1);
}

/** On a copy of the folder that REPLWRIGHT_BENCH_SOURCE names. */
export async function heavy(dir, row) {
  await inOneFile(join(dir, 'one'), row);
  const source = givenSource();
  if (!source) return;
  const folder = join(dir, 'project');
  cpSync(source, folder, { recursive: true });
  const sample = sampleOf(folder, 1);
  await withModule(folder, async (client) => {
    const times = await withModule(join(dir, 'alone'), (other) =>
      interleaved(
        20,
        [client, other].map((one) => () => timed(() => call(one, ...ONE_TEST))),
      ),
    );
    row(`One test namespace among ${sample.files} files, against the same alone`, ...times, 'ms', 3);
    for (const [tool, args, expected] of widestCalls(sample)) {
      const begun = performance.now();
      const wait = await longestWait(client, () => call(client, tool, args, expected));
      const seconds = ((performance.now() - begun) / 1000).toFixed(1);
      const work = `${tool} ${args.symbol ?? args.query ?? ''}`.trim();
      row(`The longest wait in the ${seconds} s of \`${work}\``, wait, 100, 'ms', 1);
    }
  });
}
