import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasJvm, startJvm } from '../../../test/support/jvm.js';
import { project } from '../../../test/support/project.js';
import { isRunning, until } from '../../../test/support/wait.js';

/** Asks until the output so far matches, and gives all of it with the last heading. */
async function follow(app, id, pattern) {
  let all = '';
  return until(async () => {
    const [heading, ...rest] = (await app.call('jobs', { action: 'output', id })).text.split('\n');
    all += rest
      .filter((line) => line !== 'No new output.')
      .map((line) => `\n${line}`)
      .join('');
    const text = heading.replace(/ [\d.]+ s$/, '') + all;
    return pattern.test(text) && text;
  });
}

describe('a command', () => {
  const start = (app, command, args) => app.call('bash', { command, background: true, ...args });

  test('gives its output once, and then its exit code', async () => {
    const app = await project();
    expect(
      (await start(app, 'echo one; until [ -e go ]; do sleep 0.02; done; echo two >&2; exit 3')).text,
    ).toMatch(/^job 1 /);
    expect(await follow(app, 1, /one/)).toBe('job 1: running for\none');
    app.write('go', '');
    expect(await follow(app, 1, /Exit/)).toBe('job 1: failed after\nstderr: two\nExit code: 3');
    expect((await app.call('jobs', { action: 'list' })).text).toMatch(
      /^job 1: failed after [\d.]+ s: echo one;/,
    );
    expect((await app.connect().call('jobs', { action: 'output', id: 1 })).text).toContain(
      'There is no job 1',
    );
  });

  test('ends when it is stopped, at a timeout that was asked for, and with its client', async () => {
    const app = await project({ settings: { 'tools-config': { bash: { 'default-timeout-ms': 1 } } } });
    const client = app.connect();
    const pids = [];
    for (const id of [1, 2]) {
      await start(client, 'echo $$; sleep 200');
      pids.push(Number(/\n(\d+)/.exec(await follow(client, id, /\n\d+/))[1]));
    }
    await start(client, 'sleep 200', { timeout_ms: 50 });
    expect(await follow(client, 3, /failed/)).toContain('Timed out after 50 ms');
    expect((await client.call('jobs', { action: 'stop', id: 1 })).text).toMatch(/^job 1: stopped/);
    expect(pids.map(isRunning)).toEqual([false, true]);
    await client.close();
    await until(() => !isRunning(pids[1]));
  });

  test.each([{ 'disable-tools': ['jobs'] }, { 'disable-plugins': ['jobs'] }])(
    'does not start under %j',
    async (settings) => {
      const app = await project({ settings });
      expect((await start(app, 'touch ran')).text).toContain('which is off');
      expect(existsSync(join(app.dir, 'ran'))).toBe(false);
    },
  );
});

test('nbb says why it has no background evaluation', async () => {
  const { text } = await (await project()).call('clojure_eval', { code: '1', background: true });
  expect(text).toMatch(/^Nothing ran: background needs threads/);
});

test.skipIf(!hasJvm)(
  'an evaluation runs beside the others, in their namespace, and leaves *1 alone',
  async () => {
    const app = await project();
    onTestFinished((await startJvm(app.dir)).stop);
    const run = async (code, args) => (await app.call('clojure_eval', { code, ...args })).text;
    await run('(ns mine) (def gate (promise)) :kept');
    await run('(println "begun") (inc @gate)', { background: true });
    expect(await follow(app, 1, /begun/)).toBe('job 1: running for\nbegun');
    expect(await run('(do (deliver gate 41) *1)')).toBe('=> :kept\n[mine, clj]');
    expect(await follow(app, 1, /done/)).toBe('job 1: done after\n=> nil\n=> 42\n[mine, clj]');

    await run('(/ 1 0)', { background: true });
    expect(await follow(app, 2, /failed/)).toContain('Divide by zero');
    await run('(println "asleep") (Thread/sleep 600000) (def later 1)', { background: true });
    await follow(app, 3, /asleep/);
    expect((await app.call('jobs', { action: 'stop', id: 3 })).text).toMatch(
      /^job 3: stopped.*was interrupted/s,
    );
    expect(await run("(resolve 'later)")).toMatch(/^=> nil/);

    await run('(set! *print-length* 1)', { background: true });
    await follow(app, 4, /done/);
    await run('(pr-str [1 2])', { background: true });
    expect(await follow(app, 5, /done/)).toContain('"[1 2]"');
  },
);
