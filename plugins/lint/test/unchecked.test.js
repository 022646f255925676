import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { answer, open } from './support.js';

const LIB = '(ns app.lib)\n(defn total [a] 1)\n(defn idle [] 2)\n';
const CALLER = '(ns app.web (:require [app.lib :as l]))\n(l/total 1)\n';
const PADDING = `;${'x'.repeat(1024 * 1024)}\n`;

/** The findings in the reply to an edit of `app.lib`. */
async function told(client, old_string, new_string, more) {
  const reply = await answer(client, 'file_edit', {
    file_path: 'src/app/lib.clj',
    old_string,
    new_string,
    ...more,
  });
  return reply.split('\n').filter((line) => /^\S+:\d+:\d+: /.test(line));
}

const withCaller = (text, files) => open({ 'src/app/lib.clj': LIB, 'src/app/web.clj': text, ...files });

describe('a caller that cannot be checked is named, when the write bears on it', () => {
  test.each([
    ['does not parse', `${CALLER}(defn open [\n`],
    ['does not parse', CALLER.replace('(l/total', '"(l/total')],
    ['is over 1 MB', CALLER + PADDING],
  ])('as it %s', async (cause, text) => {
    const client = await withCaller(text);
    const expected = [
      `src/app/web.clj:1:1: warning: this file ${cause}, so its uses of app.lib/total were not checked`,
    ];
    expect(await told(client, '(defn idle [] 2)', '(defn idle [x] 2)')).toEqual([]);
    expect(await told(client, '[a] 1', '[a] 3')).toEqual([]);
    expect(await told(client, '[a]', '[a b]')).toEqual(expected);
    expect(await told(client, '(defn total [a b] 3)', '')).toEqual(expected);
  });

  test('as it belongs to another repository', async () => {
    const client = await withCaller('(ns app.web)', {
      'deps.edn': '{:paths ["src" "vendor"]}',
      'vendor/.git/HEAD': '',
      'vendor/far.clj': CALLER,
    });
    expect(await told(client, '[a]', '[a & more]')).toEqual([]);
    expect(await told(client, '[a & more]', '[]')).toEqual([
      'vendor/far.clj:1:1: warning: this file of another repository uses app.lib/total: change it there',
    ]);
  });

  test.skipIf(process.platform === 'win32' || process.getuid() === 0).each(['src/shut', 'src/shut/a.clj'])(
    'as %s cannot be read',
    async (path) => {
      const client = await withCaller('(ns app.web)', { 'deps.edn': '{}', 'src/shut/a.clj': CALLER });
      chmodSync(join(client.dir, path), 0);
      try {
        expect(await told(client, '[a]', '[]')).toEqual([
          `${path}:1:1: warning: callers here were not checked: it cannot be read (EACCES)`,
        ]);
        expect(await answer(client, 'find_references', { symbol: 'app.lib/total' })).toContain(
          `${path} was left out`,
        );
        expect(await answer(client, 'clojure_lint', {})).toContain(`${path} was left out`);
      } finally {
        chmodSync(join(client.dir, path), 0o700);
      }
    },
  );
});

test('an ignored caller on the class path is checked', async () => {
  const client = await withCaller(CALLER, { 'deps.edn': '{}', '.gitignore': 'web.clj' });
  expect(await told(client, '[a]', '[]')).toEqual([expect.stringMatching(/^src\/app\/web.clj:2:2: error/)]);
});

describe('a use inside a macro that cannot be seen through', () => {
  const inMacro = (code) =>
    `(ns app.web (:require [app.lib :as l]))\n(defmacro odd [& all] (vec all))\n(odd ${code})\n`;

  test('is named when it stops fitting the parameters', async () => {
    const client = await withCaller(inMacro('(l/total 1) (l/total 2)'));
    expect(await told(client, '[a]', '[a b]')).toEqual([
      expect.stringMatching(/^src\/app\/web.clj:3:7: warning: .* as odd has the last word$/),
      expect.stringMatching(/^src\/app\/web.clj:3:19: warning: .* as odd has the last word$/),
    ]);
  });

  test('is named when its var is removed', async () => {
    const client = await withCaller(inMacro('l/total'));
    expect(await told(client, '(defn total [a] 1)', '')).toEqual([
      expect.stringContaining('web.clj:3:6: warning: app.lib seems to have no total'),
    ]);
  });
});

test('a use of a removed var is named though its namespace may make vars unseen', async () => {
  const client = await withCaller(CALLER, { 'src/app/lib.clj': `${LIB}(intern *ns* (symbol "x") 1)\n` });
  expect(await told(client, '(defn total [a] 1)', '')).toEqual([
    expect.stringContaining('web.clj:2:2: warning: app.lib seems to have no total'),
  ]);
});

test('a dry run shows the findings that the write would have', async () => {
  const client = await withCaller(CALLER);
  const planned = await told(client, '[a] 1', '[] a', { dry_run: true });
  expect(planned).toHaveLength(2);
  expect(client.read('src/app/lib.clj')).toBe(LIB);
  expect(await told(client, '[a] 1', '[] a')).toEqual(planned);
});

test('a write to a file of over 1 MB says that it was not checked', async () => {
  const client = await withCaller(CALLER, { 'src/app/lib.clj': LIB + PADDING });
  expect(await told(client, '[a]', '[]')).toEqual([expect.stringContaining('over 1 MB is not checked')]);
  expect(await answer(client, 'clojure_lint', {})).toContain('web.clj:2:2: error');
});

describe.each([
  ['that passes its arguments on', '[name & more] `(defn ~name ~@more)', ''],
  ['that names its parts', '[name params & body] `(def ~name (fn ~params ~@body))', ''],
  ['that cannot be seen through', "[& all] (cons 'defn all)", ''],
  ['that the config explains', "[& all] (cons 'defn all)", '{:lint-as {app.macros/defn+ clojure.core/defn}}'],
])('a changed arity under a macro %s', (_, macro, config) => {
  const start = (caller) =>
    withCaller(caller, {
      '.clj-kondo/config.edn': config,
      'src/app/macros.clj': `(ns app.macros)\n(defmacro defn+ ${macro})\n`,
      'src/app/lib.clj':
        '(ns app.lib (:require [app.macros :refer [defn+]]))\n(defn+ total [a] 1)\n(defn own [] (total 5))\n',
    });

  test('is not seen in a var that has one definition for each platform', async () => {
    const shared = `(ns app.both (:require [app.macros :refer [defn+]]))
#?(:cljs (defn+ show [a b] [a b]))
#?(:clj (defn show [a] a))
(defn own [] #?(:clj (show 1) :cljs (show 1 2)))
`;
    const client = await start(CALLER);
    client.write('src/app/both.cljc', shared);
    const edit = { old_string: '(:require ', new_string: '(:require clojure.set ' };
    const { text } = await client.call('file_edit', { file_path: 'src/app/both.cljc', ...edit });
    expect(text).toContain('clojure.set');
    expect(text).not.toContain('its parameters are now');
  });

  test('names the calls that it may break', async () => {
    const client = await start(CALLER);
    expect(await told(client, '[a] 1', '[b] 2')).toEqual([]);
    expect(await told(client, '[b]', '[b & more]')).toEqual([]);
    const warning =
      'warning: app.lib/total is called with 1 argument, and its parameters are now [b c]: check this call, as defn+ has the last word';
    expect(await told(client, '[b & more]', '[b c]')).toEqual([
      `src/app/lib.clj:3:15: ${warning}`,
      `src/app/web.clj:2:2: ${warning}`,
    ]);
  });

  test('passes a call that is mended with it, and not one that only happens to fit', async () => {
    const client = await start(CALLER.replace('total 1', 'total 1 2'));
    expect(await told(client, '[a] 1)\n(defn own [] (total 5', '[a b] 1)\n(defn own [] (total 5 6')).toEqual([
      expect.stringMatching(/^src\/app\/web.clj:2:2: warning/),
    ]);
  });
});
