import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { testProject } from 'replwright/testing';
import { afterAll, beforeAll } from 'vitest';
import { hasJvm, jars, startJvm } from '../../../test/support/jvm.js';

const prefix112 = process.env.REPLWRIGHT_TEST_CLOJURE_112 ?? '/none';
const folder112 = join(prefix112, 'lib/clojure/libexec');
const jar112 =
  existsSync(folder112) && readdirSync(folder112).find((name) => name.startsWith('clojure-tools'));

/** The runtimes that this machine has. */
export const RUNTIMES = [
  ...(hasJvm ? [{ name: 'Clojure', jvm: {} }] : []),
  ...(hasJvm && jar112
    ? [
        {
          name: 'Clojure 1.12',
          jvm: { classpath: [join(folder112, jar112), ...jars], env: { PATH: join(prefix112, 'bin') } },
        },
      ]
    : []),
  { name: 'nbb' },
];

/**
 * One project and one REPL for a suite. Replies come without their last line where that only names the REPL.
 * Tests that time out have a suite of their own: seconds later, nREPL 1.0 prints that a new Java has no `Thread.stop`.
 */
export function suiteProject(files, jvmOptions) {
  const suite = {
    text: async (tool, args) =>
      (await suite.app.call(tool, args)).text.replace(/\n\[([\w.-]+, |embedded).*\]$/, ''),
    run: (code, args) => suite.text('clojure_eval', { code, ...args }),
  };
  beforeAll(async () => {
    suite.app = await testProject({ files });
    if (jvmOptions) suite.jvm = await startJvm(suite.app.dir, jvmOptions);
  });
  afterAll(async () => {
    await suite.app.close();
    await suite.jvm?.stop();
  });
  return suite;
}

/** A trace's reply without what depends on the machine's speed, or on its being a client's first. */
export const steady = (reply) => reply.replace(/ \[[\d,]+ ms\]|\ninspect_value with call .*/g, '');
