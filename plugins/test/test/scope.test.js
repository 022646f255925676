import { zipSync } from 'fflate';
import { testProject } from 'replwright/testing';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hasJvm, startJvm } from '../../../test/support/jvm.js';

const testOf = (ns, requires, assertion) =>
  `(ns ${ns} (:require [clojure.test :refer [deftest is]] ${requires}))\n(deftest ${ns.split('.')[0]}-works (is ${assertion}))\n`;

const files = {
  'src/app/base.clj': '(ns app.base)\n(def n 1)\n',
  'src/app/mid.clj': '(ns app.mid (:require app.base))\n(def n app.base/n)\n',
  'test/app/mid_test.clj': testOf('app.mid-test', 'app.mid', '(= 1 app.mid/n)'),
  'other/deps.edn': '{:aliases {:test {:extra-paths ["test"]}}}',
  'other/src/far/away.clj': '(ns far.away)\n',
  'other/test/far/away_test.clj': testOf('far.away-test', 'far.away', 'true'),
};

describe.skipIf(!hasJvm)('with a module that is off the class path', () => {
  let app;
  let jvm;
  beforeAll(async () => {
    app = await testProject({ files });
    jvm = await startJvm(app.dir);
  });
  afterAll(async () => {
    await app.close();
    await jvm.stop();
  });
  const run = async (args) => (await app.call('run_tests', args)).text;
  const OFF = "The tests in other/test are not on the REPL's class path.";

  test.each([
    [{ namespaces: ['far.away-test'] }],
    [{ namespaces: ['far.away'] }],
    [{ namespaces: ['other/src/far/away.clj'] }],
    [{ namespaces: ['other/test/far/away_test.clj'] }],
    [{ vars: ['far.away-test/far-works'] }],
    [{ vars: ['far-works'] }],
    [{}],
  ])('%j names its tests', async (args) => {
    expect(await run(args)).toContain(OFF);
  });

  test.each([[{ namespaces: ['app.mid'] }], [{ exclude: ['far.away'] }]])('%j does not', async (args) => {
    expect(await run(args)).toBe('Ran 1 test. Assertions: 1 passed, 0 failed, 0 threw.');
  });

  test('a test that requires what only ClojureScript has needs a build', async () => {
    app.write('ui/app/view.cljs', '(ns app.view)');
    app.write('test/app/view_test.cljc', testOf('app.view-test', 'app.view', 'true'));
    expect(await run({ namespaces: ['app.view-test'] })).toMatch(
      /^These ClojureScript tests did not run: app.view-test\./,
    );
  });
});

test.skipIf(!hasJvm)("folders that only a jar's manifest names are reloaded", async () => {
  const app = await testProject({ files });
  const manifest = new TextEncoder().encode('Manifest-Version: 1.0\nClass-Path: src/ test/\n');
  app.write('paths.jar', zipSync({ 'META-INF/MANIFEST.MF': manifest }));
  const jvm = await startJvm(app.dir, { paths: ['paths.jar'] });
  onTestFinished(async () => {
    await app.close();
    await jvm.stop();
  });
  await app.call('clojure_eval', { code: "(require 'app.base)" });
  app.write('src/app/base.clj', '(ns app.base)\n(def n 2)\n');
  // The namespace between the change and the test is neither loaded nor named.
  const { text } = await app.call('run_tests', { changed: true, namespaces: ['app.mid-test'] });
  expect(text).toContain('actual: (not (= 1 2))');
});
