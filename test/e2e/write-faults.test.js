import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, createServer } from 'replwright';
import { expect, onTestFinished, test } from 'vitest';
import { seeded } from '../support/faults.js';
import { BIN, folder } from '../support/served.js';

/** KILLS=200 and CONTENDED_EDITS=1000 make a long run. */
const KILLS = Number(process.env.KILLS ?? 3);
const CONTENDED_EDITS = Number(process.env.CONTENDED_EDITS ?? 100);
const UNGUARDED = [BIN, ':write-file-guard', 'false'];

const contents = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true })
      .filter((name) => !/^\.git\b/.test(name) && statSync(join(dir, name)).isFile())
      .map((name) => [name, readFileSync(join(dir, name), 'utf8')]),
  );

/** Starts and ends a server, and gives its warnings. */
async function restart(projectDir, config) {
  const warnings = [];
  const server = createServer({ projectDir, config, onWarning: (text) => warnings.push(text) });
  await server.connect();
  await server.close();
  return warnings.join('\n');
}

const preloading = (code) => ({ NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}` });

/** Has a server see the folders that fit a pattern as another user's. */
const taken = (pattern) => `
  import fs from 'node:fs';
  import { syncBuiltinESMExports } from 'node:module';
  const { lstatSync } = fs;
  fs.lstatSync = (path, options) => {
    const stats = lstatSync(path, options);
    if (stats && ${pattern}.test(path)) stats.uid++;
    return stats;
  };
  syncBuiltinESMExports();`;

const forms = (value) => Array.from({ length: CONTENDED_EDITS }, (_, index) => `(def v${index} ${value})\n`);

/** Four servers, each with a state folder and a temporary folder of its own, that race to replace every form. */
async function contenders(dir, shared) {
  const start = () => {
    const own = folder(onTestFinished);
    const env = { ...shared, REPLWRIGHT_HOME: own, TMPDIR: own };
    return connect({ command: process.execPath, args: UNGUARDED, cwd: dir, env });
  };
  const servers = await Promise.all([0, 1, 2, 3].map(start));
  for (const server of servers) onTestFinished(server.close);
  return (...names) =>
    Promise.all(
      forms(':new').map((content, index) =>
        servers[index % 4].call('clojure_edit', {
          file_path: names[index % names.length],
          form_type: 'def',
          form_identifier: `v${index}`,
          operation: 'replace',
          content,
        }),
      ),
    );
}

test.each([
  ['their lock folder', {}],
  ["a lock folder that is another user's", preloading(taken(/^\/tmp\/replwright-\d+$/))],
])('4 servers with %s lose no edit of one file, by two hard links', { timeout: 600_000 }, async (_, env) => {
  const dir = folder(onTestFinished, { 'a.clj': forms(':old').join(''), 'x/b.clj': forms(':old').join('') });
  linkSync(join(dir, 'x/b.clj'), join(dir, 'twin.clj'));
  const race = await contenders(dir, env);
  const replies = [...(await race('a.clj')), ...(await race('x/b.clj', 'twin.clj'))];
  expect(replies.filter(({ isError }) => isError)).toEqual([]);
  const done = forms(':new').join('');
  expect(contents(dir)).toEqual({ 'a.clj': done, [join('x', 'b.clj')]: done, 'twin.clj': done });
});

test('4 servers that share no lock folder keep every edit that they acknowledge', {
  timeout: 600_000,
}, async () => {
  const dir = folder(onTestFinished, { 'a.clj': forms(':old').join('') });
  // A pause before each rename lets a rival in, unless something keeps it out.
  const slow = `const { renameSync } = fs;
    fs.renameSync = (from, to) => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      renameSync(from, to);
    };`;
  const race = await contenders(dir, preloading(slow + taken(/^\/tmp\/replwright-\d+(-\d)?$/)));
  const replies = await race('a.clj');
  expect(replies.filter(({ isError, text }) => isError && !text.includes('changed on disk'))).toEqual([]);
  const kept = replies.map(({ isError }, index) => `(def v${index} ${isError ? ':old' : ':new'})\n`);
  expect(contents(dir)).toEqual({ 'a.clj': kept.join('') });
});

/** Has a server kill itself just before it would rename something to `name`, or truncate a file. */
const killer = (name) => `
  import fs from 'node:fs';
  import { syncBuiltinESMExports } from 'node:module';
  const die = () => process.kill(process.pid, 'SIGKILL');
  const { renameSync } = fs;
  fs.renameSync = (from, to) => (to.endsWith('${name}') ? die() : renameSync(from, to));
  const handle = await fs.promises.open(process.execPath);
  handle.constructor.prototype.truncate = die;
  await handle.close();
  syncBuiltinESMExports();`;

const NAMES = ['a.txt', 'b.txt', 'c.txt', 'd.txt'];
const OLD = Object.fromEntries(NAMES.map((name) => [name, 'old text']));

async function killedAt(dir, name, tool, args) {
  const env = preloading(killer(name));
  const client = await connect({ command: process.execPath, args: UNGUARDED, cwd: dir, env });
  await expect(client.call(tool, args)).rejects.toThrow();
  await client.close();
}

const batch = { edits: NAMES.map((file_path) => ({ file_path, old_string: 'old text', new_string: 'new' })) };

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
    cwd,
    stdio: 'pipe',
  });

/** A repository, or a worktree of one, in which a batch has written a.txt and b.txt and was then killed. */
async function halfDone({ worktree = false } = {}) {
  const main = folder(onTestFinished, { ...OLD, other: '' });
  const dir = worktree ? join(main, '../tree') : main;
  git(main, 'init');
  git(main, 'config', 'core.logAllRefUpdates', 'false');
  git(main, 'add', '.');
  git(main, 'commit', '-m', 'first');
  if (worktree) git(main, 'worktree', 'add', dir);
  await killedAt(dir, 'c.txt', 'clojure_edit_batch', batch);
  expect(contents(dir)).toMatchObject({ 'b.txt': 'new', 'c.txt': 'old text' });
  return dir;
}

test('a batch that a kill cut short is taken back, by a server of its project that may write', async () => {
  const dir = await halfDone();
  const left = contents(dir);
  const journals = join(process.env.REPLWRIGHT_HOME, '.local/state/replwright/writes');
  const modes = [journals, ...readdirSync(journals).map((name) => join(journals, name))].map(
    (path) => statSync(path).mode & 0o777,
  );
  if (process.platform !== 'win32') expect(modes).toEqual([0o700, 0o600]);
  git(dir, 'status');
  expect(await restart(folder(onTestFinished))).toBe('');
  expect(await restart(dir, { 'read-only-tools': true })).toMatch(
    /read-only, and has changed nothing.*a.txt, b.txt. As before the write: c.txt, d.txt/,
  );
  // These could not report what they did.
  for (const args of [
    ['hook', 'a.txt'],
    ['trust', '--dry-run'],
  ])
    execFileSync(process.execPath, [BIN, ...args], { cwd: dir });
  expect(contents(dir)).toEqual(left);
  expect(await restart(dir)).toContain('was cut short when its server ended. It has been taken back.');
  expect([contents(dir), await restart(dir)]).toEqual([{ ...OLD, other: '' }, '']);
});

const saving =
  (text, ...names) =>
  (dir) => {
    for (const name of names) writeFileSync(join(dir, name), text);
  };
const running =
  (...args) =>
  (dir) =>
    git(dir, ...args);
const BY_GIT = 'a commit, reset, checkout or stash';

test.each([
  ['a change of a file that it had not reached', saving('mine', 'd.txt'), 'touched d.txt'],
  ['a change of a file that it had written', saving('mine', 'a.txt'), 'touched a.txt'],
  ['a save of the same text', saving('new', 'a.txt'), 'touched a.txt'],
  ['a change of mode', (dir) => chmodSync(join(dir, 'd.txt'), 0o600), 'touched d.txt'],
  ['a deletion', (dir) => rmSync(join(dir, 'b.txt')), 'touched b.txt'],
  ['the rest done by hand', saving('new', 'c.txt', 'd.txt'), 'touched c.txt, d.txt'],
  ['a commit', running('commit', '-am', 'half'), BY_GIT],
  ['a reset', running('reset'), BY_GIT],
  ['a checkout', running('checkout', '-b', 'topic'), BY_GIT],
  ['a stash', running('stash'), BY_GIT],
  ['a commit in a worktree', running('commit', '-am', 'half'), BY_GIT, { worktree: true }],
  ['a checkout in a worktree', running('checkout', '--detach'), BY_GIT, { worktree: true }],
])('after a kill and %s, nothing changes, and both texts are kept', async (_, act, event, options) => {
  const dir = await halfDone(options);
  // File times move in ticks of up to 10 ms.
  await sleep(20);
  act(dir);
  const left = contents(dir);
  const said = await restart(dir);
  expect(said).toContain(`${event}, so everything was left as it is`);
  expect(contents(/after\/ in (.*): copy/.exec(said)[1])).toMatchObject({
    [join('before', 'a.txt')]: 'old text',
    [join('after', 'd.txt')]: 'new',
  });
  expect([await restart(dir), contents(dir)]).toEqual(['', left]);
});

test('a journal that the release wrote is taken back whole', async () => {
  const dir = folder(onTestFinished, { ...OLD, 'a.txt': 'néw', 'b.txt': 'néw' });
  const stored = readFileSync(new URL('../fixtures/released/write.journal', import.meta.url), 'utf8');
  const ticket = '01a2ce7c6967bc90e030';
  for (const index of [2, 3]) writeFileSync(join(dir, `.replwright-${ticket}-${index}.tmp`), 'néw');
  const journals = join(process.env.REPLWRIGHT_HOME, '.local/state/replwright/writes');
  const file = join(journals, `00000000-1-${ticket}.journal`);
  mkdirSync(journals, { recursive: true, mode: 0o700 });
  writeFileSync(file, stored.replaceAll('/tmp/shop', JSON.stringify(dir).slice(1, -1)));
  // Far from the present, so that its writer counts as gone, and later than every file.
  utimesSync(file, 4e9, 4e9);
  expect([await restart(dir), contents(dir)]).toEqual([expect.stringContaining('taken back'), OLD]);
});

test('a new file that a kill cut short leaves no temporary file and no folder', async () => {
  const dir = folder(onTestFinished);
  await killedAt(dir, 'c.txt', 'file_write', { file_path: 'x/y/c.txt', content: 'new' });
  expect([await restart(dir), readdirSync(dir)]).toEqual([expect.stringContaining('taken back'), []]);
});

test('a server that is still running mends a torn hard-linked file before it writes, and says so', async () => {
  const dir = folder(onTestFinished, { 'a.txt': 'old text' });
  linkSync(join(dir, 'a.txt'), join(dir, 'twin.txt'));
  const survivor = await connect({ command: process.execPath, args: UNGUARDED, cwd: dir, stderr: 'ignore' });
  onTestFinished(survivor.close);
  await survivor.tools();
  await killedAt(dir, 'none', 'file_edit', batch.edits[0]);
  expect(contents(dir)['twin.txt']).toBe('new text');
  const { text } = await survivor.call('file_edit', {
    file_path: 'twin.txt',
    old_string: 'text',
    new_string: 'words',
  });
  expect([text, contents(dir)]).toEqual([
    expect.stringContaining('It has been taken back'),
    { 'a.txt': 'old words', 'twin.txt': 'old words' },
  ]);
});

/** Versions differ in length and all along, so that a mix of two is neither. */
const version = (number) => `(def v "${`${number} `.repeat(10_000 + (number % 7) * 2000)}")\n`;

test(`killed ${KILLS} times at random in batches, the files are all old or all new`, {
  timeout: 600_000,
}, async () => {
  const names = ['a.clj', 'b.txt', 'linked.txt'];
  const all = (number, files) => Object.fromEntries(files.map((name) => [name, version(number)]));
  const dir = folder(onTestFinished, all(0, names));
  linkSync(join(dir, 'linked.txt'), join(dir, 'twin.txt'));
  const random = seeded(9);
  let confirmed = 0;
  for (let kill = 0; kill < KILLS; kill++) {
    const client = await connect({ command: process.execPath, args: UNGUARDED, cwd: dir });
    const write = async () => {
      const change = { old_string: version(confirmed), new_string: version(confirmed + 1) };
      const edits = names.map((file_path) => ({ file_path, ...change }));
      const reply = await client.call('clojure_edit_batch', { edits }).catch(() => undefined);
      expect(reply?.isError, reply?.text).not.toBe(true);
      return reply && ++confirmed;
    };
    await write();
    const writing = (async () => {
      while (await write());
    })();
    await sleep(random() * 150);
    process.kill(client.pid, 'SIGKILL');
    await writing;
    await client.close();

    const said = await restart(dir);
    const found = Number(/\d+/.exec(contents(dir)['a.clj'])[0]);
    const allowed = said ? [confirmed + Number(said.includes('finished'))] : [confirmed, confirmed + 1];
    expect(allowed).toContain(found);
    expect(contents(dir)).toEqual(all(found, [...names, 'twin.txt']));
    confirmed = found;
  }
});

// A limit on file size makes the system fail a write partway, as a full disk does, and needs no privileges.
test.skipIf(process.platform === 'win32')(
  'a write that runs out of room leaves every file as it was',
  async () => {
    const dir = folder(onTestFinished, { 'a.txt': 'old', 'b.txt': 'old', 'linked.txt': 'old' });
    linkSync(join(dir, 'linked.txt'), join(dir, 'twin.txt'));
    const args = ['-c', 'ulimit -f 200 && exec "$@"', 'sh', process.execPath, ...UNGUARDED];
    const client = await connect({ command: 'sh', args, cwd: dir });
    onTestFinished(client.close);
    const small = { file_path: 'a.txt', old_string: 'old', new_string: 'new' };
    for (const file_path of ['b.txt', 'linked.txt']) {
      const edits = [small, { file_path, old_string: 'old', new_string: 'x'.repeat(1e6) }];
      expect((await client.call('clojure_edit_batch', { edits })).text).toMatch(
        /cannot be written.*Nothing was written/,
      );
    }
    expect(
      (await client.call('file_write', { file_path: 'new/c.txt', content: 'x'.repeat(1e6) })).isError,
    ).toBe(true);
    expect(readdirSync(dir).map((name) => readFileSync(join(dir, name), 'utf8'))).toEqual([
      'old',
      'old',
      'old',
      'old',
    ]);
    expect((await client.call('file_edit', small)).isError).toBe(false);
  },
);

test.each([
  ['linux', 'SSSSS'],
  ['darwin', 'SttttS'],
])('on %s, a batch is safe on disk before its first rename', async (platform, expected) => {
  const dir = folder(onTestFinished, OLD);
  const log = join(dir, '../log');
  // S is a flush, t a file that is written through to the drive, and r a rename.
  const env = preloading(`
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    Object.defineProperty(process, 'platform', { value: '${platform}' });
    const noting = (owner, name, letter) => {
      const real = owner[name];
      owner[name] = function (...args) {
        fs.appendFileSync(${JSON.stringify(log)}, letter(...args));
        return real.apply(this, args);
      };
    };
    const handle = await fs.promises.open(process.execPath);
    noting(handle.constructor.prototype, 'sync', () => 'S');
    await handle.close();
    noting(fs, 'fsync', () => 'S');
    noting(fs, 'openSync', (_, flags) => (flags & fs.constants.O_SYNC ? 't' : ''));
    noting(fs, 'renameSync', (_, to) => (to.endsWith('.txt') ? 'r' : ''));
    syncBuiltinESMExports();`);
  const client = await connect({ command: process.execPath, args: UNGUARDED, cwd: dir, env });
  onTestFinished(client.close);
  await client.call('clojure_edit_batch', batch);
  expect(readFileSync(log, 'utf8')).toBe(`${expected}rrrr`);
  expect(Object.values(contents(dir))).toEqual(NAMES.map(() => 'new'));
});
