import { existsSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { available, hasJvm } from '../../../test/support/jvm.js';
import { RUNTIMES, suiteProject } from './support.js';

const ASYNC =
  'core.async tools.analyzer tools.analyzer.jvm core.memoize core.cache data.priority-map tools.reader asm'
    .split(' ')
    .map((name) => `/usr/share/java/${name}.jar`);

const files = {
  'src/app/slow.clj': `(ns app.slow)
(defn spin [ms]
  (let [end (+ (System/currentTimeMillis) ms)]
    (while (< (System/currentTimeMillis) end))))
(defn nap [ms]
  (Thread/sleep (long ms)))
(defn size [s]
  (.length s))
(defn <work> []
  (spin 300)
  (nap 900)
  (count (byte-array 50000000)))
(defprotocol Job (run [job]))
(defrecord Nap [ms] Job (run [_] (nap ms)))
(defn both [a b gate]
  (locking a
    (.countDown gate) (.await gate)
    (locking b :never)))
(defn holding [a b gate]
  (.lock a) (.countDown gate) (.await gate)
  (.lockInterruptibly b))
(defn await! [p]
  @p)
`,
  'src/app/flow.clj': `(ns app.flow (:require [clojure.core.async :as a]))
(def system (atom {:jobs (a/chan)}))
(def results (a/chan))
(defn start! []
  (dotimes [_ 2] (a/go (a/<! (:jobs @system))))
  (a/go (a/alts! [[results 1]]))
  (a/thread (a/<!! (a/chan))))
`,
};

const LOAD = "(require '[app.slow :as s]) (import java.util.concurrent.CountDownLatch)";
const threadsOf = (suite) => () => suite.text('repl_process', { action: 'threads' });
const PATIENT = { timeout: 15_000, interval: 200 };

describe.each(RUNTIMES.filter(({ jvm }) => jvm))('on $name', ({ name, jvm }) => {
  const suite = suiteProject(files, jvm);
  const threads = threadsOf(suite);

  test('a profile tells waiting from computing, and its flame graph is a page outside the project', async () => {
    await suite.run(LOAD);
    const text = await suite.run('(s/<work>)', { profile: true });
    expect(text).toMatch(/^=> 50000000\nIt took \d+ ms and allocated \d{2,3} MB/);
    expect(text).toMatch(
      /:\n \d\d% app\.slow\/nap \(app\/slow\.clj:6\): sleeping.*app\.slow\/spin \(app\/slow\.clj:4\): computing/s,
    );
    expect(text).toMatch(/With what they call: app\.slow\/<work> \d{2,3}%/);
    const [, file] = /Flame graph: (.*)/.exec(text);
    expect(file.startsWith(suite.app.dir)).toBe(false);
    expect(readFileSync(file, 'utf8')).toContain('>app.slow/&#60;work&#62;</p>');
    expect(await suite.run('*1')).toBe('=> 50000000');
  });

  test('it follows the threads that the code starts, and leaves out one that was busy', async () => {
    await suite.run(
      '(def going (atom true)) (future (while @going (s/spin 5))) @(future 1) (Thread/sleep 100)',
    );
    const text = await suite.run('@(future (s/nap 400))', { profile: true });
    await suite.run('(reset! going false)');
    expect(text).toMatch(/over 2 threads/);
    expect(text).toMatch(/([6-9]\d|100)% app\.slow\/nap .*sleeping/);
    expect(text).toContain('Meanwhile the evaluated code was waiting for a future');
    expect(text).not.toContain('spin');
  });

  test('threads answers while an evaluation is stuck, and counts like threads together', async () => {
    const stuck = suite.run('(def p (promise)) (dotimes [_ 3] (future (s/await! p))) (s/await! p)');
    await expect
      .poll(threads, PATIENT)
      .toMatch(
        /^4 threads, such as an evaluation \(#\d+\): waiting for a promise\n {2}at app\.slow\/await! \(app\/slow\.clj:22\)\nWhere no/,
      );
    await suite.app.connect().call('clojure_eval', { code: '(deliver p 1)' });
    await stuck;
    await expect.poll(threads).toMatch(/^None of the \d+ threads is in the project's code\.$/);
  });

  test.each([
    ['holding', '(java.util.concurrent.locks.ReentrantLock.)', 'lock', 21],
    ['both', '(Object.)', 'monitor', 17],
  ])('a deadlock in %s comes first', async (fn, lock, kind, line) => {
    await suite.run(`(let [a ${lock} b ${lock} gate (CountDownLatch. 2)]
      (.start (Thread. #(s/${fn} a b gate) "${fn}-1")) (.start (Thread. #(s/${fn} b a gate) "${fn}-2")))`);
    const side = (one, other) =>
      `"${fn}-${one}" is waiting for a ${kind} that "${fn}-${other}" holds\n  at app.slow/${fn} (app/slow.clj:${line})`;
    await expect.poll(threads, PATIENT).toContain(`Deadlock:\n${side(1, 2)}\n${side(2, 1)}`);
    expect(await threads()).toMatch(/^Deadlock/);
  });

  test.runIf(name === 'Clojure 1.12')('virtual threads are seen', async () => {
    await suite.run('(dotimes [_ 50] (Thread/startVirtualThread #(s/await! (promise))))');
    await expect
      .poll(threads, PATIENT)
      .toMatch(/50 virtual threads, such as #\d+: waiting for a promise\n {2}at app\.slow\/await!/);
  });
});

describe.each(RUNTIMES.filter(({ jvm }) => jvm))('a timeout on $name', ({ jvm }) => {
  const suite = suiteProject(files, jvm);
  beforeAll(() => suite.run(LOAD));

  test('it names reflection, also after a timeout, and leaves no thread behind', async () => {
    const code = '(while (not (Thread/interrupted)) (s/size "abc"))';
    const text = await suite.run(code, { profile: true, timeout_ms: 1000 });
    expect(text).toMatch(/Timed out.*Reflection, .*: app\.slow\/size \(app\/slow\.clj:8\) \d\d+%/s);
    const samplers =
      '(count (filter #(= "replwright-sampler" (.getName %)) (keys (Thread/getAllStackTraces))))';
    await expect.poll(() => suite.run(samplers)).toBe('=> 0');
  });

  test("a library's reflection is not the project's, and its deep stack counts", async () => {
    const reads = '(while (not (Thread/interrupted)) (read-string "#java.lang.StringBuilder[1]"))';
    const text = await suite.run(reads, { profile: true, timeout_ms: 700 });
    expect(text).toContain('mostly in clojure.core/read-string');
    expect(text).not.toContain('Reflection');
    const deep = '((reduce #(comp %2 %1) (partial deref (promise) 500) (repeat 300 identity)) 1)';
    expect(await suite.run(deep, { profile: true })).toMatch(
      /\d\d% the evaluated code: waiting for a promise/,
    );
  });

  test("a timeout gives the evaluation's frames", async () => {
    expect(await suite.run('(s/run (s/->Nap 60000))', { timeout_ms: 500 })).toContain(
      'It was sleeping.\n  at app.slow/nap (app/slow.clj:6)\n  at app.slow/Nap.run (app/slow.clj:14)',
    );
  });
});

describe.skipIf(!hasJvm || !available('core.async', ASYNC.every(existsSync)))('with core.async', () => {
  const suite = suiteProject(files, { paths: ['src', ...ASYNC] });

  test('go blocks are found through the channels that vars hold', async () => {
    await suite.run("(require 'app.flow) (app.flow/start!)", { timeout_ms: 120_000 });
    await expect
      .poll(threadsOf(suite), PATIENT)
      .toMatch(
        /on a core\.async channel\n {2}at app\.flow\/start! .*\n2 go blocks of app\.flow\/start!, parked to take from app\.flow\/system :jobs\n1 go block of app\.flow\/start!, parked to put on app\.flow\/results\nA parked/,
      );
  });
});

describe('on nbb', () => {
  const suite = suiteProject({});

  test('a profile gives the time, and says what it cannot', async () => {
    expect(await suite.run('(+ 1 2)', { profile: true })).toMatch(
      /^=> 3\nIt took \d+ ms\. Only a JVM can be sampled/,
    );
    expect(await threadsOf(suite)()).toContain('No REPL is live');
  });
});
