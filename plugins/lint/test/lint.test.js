import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { answer, open } from './support.js';

// An installed clj-kondo would add to the findings under test.
beforeEach(() => void vi.stubEnv('PATH', ''));
afterEach(() => void vi.unstubAllEnvs());

const LIB = '(ns lib)\n(defn one [a] a)\n(defn some-of ([] 0) ([a b & more] a))\n(defmacro twice [a] a)';

async function findings(text, path = 'a.cljc') {
  const report = await answer(await open({ 'lib.cljc': LIB, [path]: text }), 'clojure_lint', { path });
  return report.split('\n').slice(1);
}

const inNs = (code) => (code.startsWith('(ns') ? code : `(ns a (:require [lib]))\n${code}`);

describe('the built-in checks', () => {
  test.each([
    ['(str/join [])', '2:2: error: unknown alias str: add [clojure.string :as str] to :require'],
    ['(inc ::o/id)', /^2:\d+: error: unknown alias o/],
    ['(ns a (:require [lib :as l]))', '1:18: warning: lib is required but never used'],
    ['(ns a (:require [lib :refer [one]]))\n(fn [one] one)', /lib is required but never used/],
    ['(lib/one)', '2:2: error: lib/one is called with 0 arguments but takes 1'],
    ['(lib/some-of 1)', /called with 1 argument but takes 0 or 2 or more/],
    ['(lib/twice 1 2)', /lib\/twice is called with 2 arguments/],
    ['(-> 1 (lib/one 2))', /called with 2 arguments/],
    ['#?(:cljs (lib/one))', /called with 0 arguments/],
    ['(defrecord P [x y]) (->P 1)', /a\/->P is called with 1 argument but takes 2/],
    ['(defn f [])\n(def f 1)', '3:6: warning: f is already defined above'],
    ['(defmulti m :k) (defmethod m :a [_])\n(defmethod m :a [_])', /m :a is already defined above/],
    ['(defn f (inc 1))', '2:1: error: defn f needs a parameter vector'],
    ['(defn [a] a)', /defn needs a name/],
    ['(let [a 1 b] a)', '2:6: error: let needs an even number of forms in its binding vector, not 3'],
    ['(when-let [a 1 b 2] a)', /when-let needs exactly 2 forms/],
    ['(let (a 1) a)', /let needs a binding vector/],
    ['(def m {:a})', /^2:8: error: /],
    ['(def m {:a 1 :a 2})', /^2:\d+: error: /],
    ['(def m #{:a :a})', /^2:\d+: error: /],
  ])('find %s', async (code, expected) => {
    const found = (await findings(inNs(code))).map((line) => line.replace('a.cljc:', ''));
    expect(found).toEqual([typeof expected === 'string' ? expected : expect.stringMatching(expected)]);
  });

  test.each([
    "(prn (Math/abs 1) (clojure.set/union) 'x/y :x/y #?(:clj String/1 :cljs (js/alert 1)))",
    '(ns a (:require [lib] [other :refer :all]))',
    '(ns a (:require [lib :as-alias l]))\n::l/id',
    '(ns a (:require [lib :as l]))\n(defmacro m [] `(l/one))',
    '(ns a (:require [lib :as l]))\n(comment (l/one 1))',
    '(ns a (:require ["react" :as react]))\n(.render react)',
    '(do (-> 1 lib/one (lib/one)) (doto 1 (lib/one)) (cond->> 1 true (lib/one)) (apply lib/one []))',
    '(un.known/thread 1 (lib/one))',
    '(defn f [a]) (let [f +] (f 1 2))',
    "(comment (lib/one) (let [a]) (x/y)) '(lib/one) #_(lib/one)",
    '(declare f) (defn f []) (def f (memoize f))',
    '#?(:clj (defn f [a]) :cljs (defn f [a b])) #?(:clj (f 1) :cljs (f 1 2))',
    '(if true (def f 1) (def f 2))',
    '(defmulti m :k) (defmethod m :a [_]) (defmethod m :b [_])',
    '(let [a 1 #_b #?@(:clj [c 2])] a)',
    '(defmacro m [b] `(let [~@b] (defn ~b ~@b)))',
  ])('pass %s', async (code) => expect(await findings(inNs(code))).toEqual([]));

  test('count lines and columns alike with a BOM and CRLF', async () => {
    expect(await findings('\ufeff(ns a) (x/y)\r\n\r\n (z/y)')).toEqual([
      expect.stringContaining('a.cljc:1:9:'),
      expect.stringContaining('a.cljc:3:3:'),
    ]);
  });

  test('cover the project, errors first, and an ignored file only by name', async () => {
    const project = await open({
      '.gitignore': 'out',
      'a.clj': '(ns a (:require [b :as b]))',
      'b.clj': '(ns b)\n(x/y)',
      'out/c.clj': '(ns c)\n(x/y)',
    });
    expect(await answer(project, 'clojure_lint', {})).toMatch(
      /^2 findings in 2 files \(built-in checks\)\nb.clj.+\na.clj.+$/,
    );
    expect(await answer(project, 'clojure_lint', { path: 'out/c.clj' })).toContain('out/c.clj:2:2: error');
  });

  test('cover ignored source on the class path, and say where they check only the syntax', async () => {
    const project = await open({
      '.gitignore': 'dev',
      'deps.edn': '{:paths ["dev"]}',
      'dev/user.clj': '(ns user)\n(x/y)',
      'a.cljd': '(ns a)\n(x/y)',
    });
    expect(await answer(project, 'clojure_lint', {})).toMatch(
      /^1 finding.*\ndev\/user.clj:2:2.*\nOnly the syntax was checked in a.cljd.$/,
    );
  });

  test('list the vars that nothing uses, when asked', async () => {
    const project = await open({
      'a.clj':
        '(ns a)\n(defn used [])\n(defn lonely [n] (when n (lonely nil)))\n(defn in-config [])\n(defrecord R [])\n(defn -main [])',
      'b.clj': '(ns b (:require [a]))\n(a/used (a/->R))',
      'system.edn': '{:start a/in-config}',
    });
    const report = await answer(project, 'clojure_lint', { path: 'a.clj', unused: true });
    expect(report.split('\n').slice(1)).toEqual(['a.clj:3:7: warning: nothing in the project uses a/lonely']);
  });

  test.each([
    ['notes.txt', 'is not a Clojure file'],
    ['gone.clj', 'gone.clj'],
    ['..', 'allowed'],
  ])('refuse %s', async (path, cause) => {
    const project = await open({ 'notes.txt': 'x' });
    expect(await project.call('clojure_lint', { path })).toMatchObject({
      isError: true,
      text: expect.stringContaining(cause),
    });
  });
});

describe.skipIf(process.platform === 'win32')('with clj-kondo on the PATH', () => {
  /** A stand-in that writes down its arguments, and then runs `body`. */
  async function withKondo(body, files) {
    const project = await open({
      '.gitignore': 'bin\ngen',
      'my src/a.clj': '(ns a)\n(x/y)',
      'my src/gen/b.clj': '(ns b)',
      ...files,
      'bin/clj-kondo': `#!/bin/sh\nprintf '%s\\n' "$@" > arguments.txt\n${body}\n`,
    });
    chmodSync(join(project.dir, 'bin/clj-kondo'), 0o755);
    vi.stubEnv('PATH', join(project.dir, 'bin'));
    return project;
  }

  const printing = (findings) => `echo '${JSON.stringify({ findings, summary: {} })}'; exit 2`;

  test('it adds the kinds that we lack, once each and not from ignored files', async () => {
    const at = (filename, col, type) => ({ filename, row: 2, col, level: 'warning', type, message: type });
    const findings = [
      at('./my src/c.cljc', 1, 'invalid-arity'),
      at('./my src/c.cljc', 2, 'at-the-place-of-ours'),
      at('./my src/c.cljc', 3, 'unused-binding'),
      at('./my src/c.cljc', 3, 'unused-binding'),
      at('my src/gen/b.clj', 3, 'unused-binding'),
    ];
    const project = await withKondo(printing(findings), {
      'my src/lib.cljc': '(ns lib)\n(defn one [a] a)\n(defn- hidden [])',
      'my src/a.clj': '(ns a)',
      'my src/c.cljc': '(ns c (:require lib))\n(lib/one)\n(lib/absent)\n(lib/hidden)',
    });
    for (const path of ['.', 'my src/c.cljc'])
      expect((await answer(project, 'clojure_lint', { path })).split('\n')).toEqual([
        expect.stringMatching(/^4 findings in .* \(built-in checks and clj-kondo\)$/),
        expect.stringContaining('c.cljc:2:2: error: lib/one is called with 0'),
        expect.stringContaining('c.cljc:3:2: error: lib has no absent'),
        expect.stringMatching(/c.cljc:4:2: error: .*private/),
        'my src/c.cljc:2:3: warning: unused-binding',
      ]);
  });

  test("it gets the project's settings, and none of its hooks", async () => {
    const copying =
      'while [ "$1" != --config-dir ]; do shift; done; /bin/cat "$2"/config.edn "$2"/*/* > config.txt';
    const project = await withKondo(`${copying}; echo "$2" > folder.txt; ${printing([])}`, {
      '.clj-kondo/config.edn':
        '{:linters {:refer-all {:level :off}} :config-paths ["../more"] :hooks {:analyze-call {a/m hooks/m}}}',
      '.clj-kondo/hooks.clj': '(ns hooks)',
      '.clj-kondo/imports/x/y/config.edn':
        '{:lint-as {x/with clojure.core/let} :hooks {:macroexpand {x/n hooks/n}}}',
      'more/config.edn': '{:skip-comments true :config-paths ["/elsewhere"]}',
    });
    expect(await answer(project, 'clojure_lint', {})).toContain(
      "without the project's hooks, and passed over calls of a/m, x/n.",
    );
    const config = project.read('config.txt');
    for (const kept of [
      ':refer-all {:level :off}',
      'x/with clojure.core/let',
      ':skip-comments true',
      'a/m {:ignore true}',
    ])
      expect(config).toContain(kept);
    expect(config).not.toMatch(/hooks|elsewhere|more/);
    expect(existsSync(project.read('folder.txt').trim())).toBe(false);
  });

  test('it is given a Babashka script by name, as it would pass over one in a folder', async () => {
    const project = await withKondo(`echo '{"findings": []}'`);
    writeFileSync(join(project.dir, 'my src/task.bb'), '(inc 1)');
    expect(await answer(project, 'clojure_lint', {})).toContain('in 2 files (built-in checks and clj-kondo)');
    expect(project.read('arguments.txt')).toContain('./my src\n./my src/task.bb\n');
  });

  test('its failure is told in its own words, after our findings', async () => {
    const project = await withKondo('echo "error while reading config.edn" >&2; exit 1');
    expect(await answer(project, 'clojure_lint', {})).toMatch(
      /^1 finding.*\n.*unknown alias x.*\nclj-kondo gave no report: error while reading config.edn$/,
    );
  });
});
