import { beforeAll, describe, expect, test } from 'vitest';
import { project } from '../../../test/support/project.js';
import { until } from '../../../test/support/wait.js';
import { recordingFiles, recordingTests } from './recording.js';
import { RUNTIMES, steady, suiteProject } from './support.js';

const CORE = 'src/app/core.cljc';
const files = {
  ...recordingFiles,
  'src/app/closure.clj': '(ns app.closure)\n(def k 1)\n(let [k 100]\n  (defn closed [] (let [z k] z)))',
  'src/app/system.cljc':
    '(ns app.system)\n(defn fill! [m] (swap! (:db m) inc))\n(defn pre [x] {:pre [(pos? x)]} x)',
  'src/app/routes.cljc': `(ns app.routes)
(defn handle [x] x)
(def table (atom {:routes [["/" handle]] :later (map #(throw (ex-info "realised" {:x %})) [1])}))
(def curried (partial handle 1))
(defn serve [] [(handle 1) ((get-in @table [:routes 0 1]) 2)])`,
  'src/app/later.cljc': '(ns app.later) (defn one [] 1)',
  [CORE]: `(ns app.core (:require [clojure.string :as str]))
(defn- half [x]
  (let [y (* 1 x) {:keys [a]} {:a y}]
    (if (= a 3) (throw (ex-info "three" {:a a})) (/ a 2))))
(defn halves [xs] (map half xs))
(defn total [xs] (reduce + (halves xs)))
(defn fib ^long [^long n] (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(defmulti area :kind)
(defmethod area :square [{:keys [side]}] (* side side))
(defn sum "Adds." {:added 1} ([xs] (sum xs 0))
  ([xs start] {:pre [(seq xs)]} (loop [[x & more] xs acc start] (if x (recur more (+ acc x)) acc))))
(defn bump [counter] (swap! counter inc) counter)
(defn naturals [] (iterate inc 0))
(defn rich [m] (when-let [k (::k m)] (for [n (range k) :let [s (str/upper-case (str "a" n))]] '(let [q 1]))))
(defn down [n] (if (zero? n) (throw (ex-info "bottom" {})) (inc (down (dec n)))))
(defn tiny [x] x)
(defn cached [x] (let [y x] y))
(alter-var-root #'cached memoize)
(defmacro twice [x] \`(do ~x ~x))
(def table {:a 1})
`,
};
const STATE = "[(mapv (juxt deref meta) (vals (ns-interns 'app.core))) (methods app.core/area)]";
const PNG = '(map #(if (> % 127) (- % 256) %) [137 80 78 71 13 10 26 10 0 0 0 0])';

test('a reply advises no tool that is off', async () => {
  const app = await project({ settings: { 'enable-tools': ['clojure_eval'] } });
  expect((await app.call('clojure_eval', { code: '(range)' })).text).toContain(
    'To see more, print a part of *1.',
  );
});

describe.each(RUNTIMES)('$name', ({ jvm }) => {
  const suite = suiteProject(files, jvm);
  const { run, text } = suite;
  const inspect = (code, args) => text('inspect_value', { code, ...args });
  /** The tests of a recording hold the numbers, the times and the hint. */
  const unnumbered = (reply) => steady(reply).replace(/^( *)#\d+ \(/gm, '$1(');
  const trace = async (code, names, args) =>
    unnumbered(await text('trace_calls', { code, trace: [names].flat(), ...args }));
  const number = jvm ? 'long' : 'number';
  const onJvm = jvm ? test : () => {};

  beforeAll(() => run(`(require 'app.core) (def before ${STATE})`));

  test('a trace names what holds a traced function as a value', async () => {
    await run("(require 'app.routes) (def typed [app.routes/handle])");
    const holders = async (code, name) =>
      /stored in these.*: (.*)\./
        .exec(await trace(code, name))?.[1]
        .split(', ')
        .sort();
    const inFile = [...(jvm ? ['app.routes/curried'] : []), 'app.routes/table'];
    expect(await holders('(app.routes/serve)', 'app.routes')).toEqual(inFile);
    expect(await holders('((first typed) 1)', 'app.routes/handle')).toEqual([...inFile, 'user/typed']);
    expect(await holders('(app.routes/serve)', 'app.routes/serve')).toBeUndefined();
  });

  test('a traced record is printed whole', async () => {
    await run('(defrecord P [a]) (defn same [x] x)');
    expect(await trace('(same (->P 1))', 'same')).toMatch(
      /^=> #user.P\{:a 1\}\n.*\n\(same #user.P\{:a 1\}\) => /,
    );
  });

  test('an atom inside an argument is shown as it was at the call', async () => {
    const code = '(let [m {:db (atom 0)}] (app.system/fill! m) (app.system/fill! m) nil)';
    expect(await trace(code, 'app.system')).toContain(
      '(fill! {:db #atom 0}) => 1\n(fill! {:db #atom 1}) => 2',
    );
  });

  onJvm('with locals, a failed condition has its true line', async () => {
    expect(await trace('(app.system/pre 0)', 'app.system', { locals: true })).toContain('app/system.cljc:3)');
  });

  onJvm('locals never runs a closure without what it closes over', async () => {
    expect(await trace('(app.closure/closed)', 'app.closure', { locals: true })).toMatch(
      /^=> 100\n.*No locals/s,
    );
  });

  test('a trace tells of an edit that is not loaded', async () => {
    const [file, source] = ['src/app/rate.cljc', '(ns app.rate) (defn rate [] 20)'];
    const traced = () => trace('(app.rate/rate)', 'app.rate');
    suite.app.write(file, source);
    expect(await traced()).toBe('=> 20\nCalls:\n(rate) => 20');
    suite.app.write(file, source.replace('20', '25'));
    expect(await traced()).toMatch(/^=> 20\n.*Edited since the last reload: app.rate\./s);
    await run('nil', { reload: true });
    expect(await traced()).toBe('=> 25\nCalls:\n(rate) => 25');
  });

  describe('large values', () => {
    test('come as their start, count and shape, and inspect_value pages through them', async () => {
      const reply = await run('(mapv (fn [n] (cond-> {:id n} (odd? n) (assoc :tags #{:a}))) (range 5000))');
      expect(reply).toMatch(
        /^=> \[\{:id 0\} \{:id 1, :tags #\{:a\}\} .* more\]\nToo large to print: vector, 5,000 items\n/,
      );
      expect(reply).toContain(`[{:id ${number}, :tags (optional) #{keyword}}]`);
      expect(reply.length).toBeLessThan(1000);
      expect(await inspect(undefined, { offset: 4998, limit: 1 })).toMatch(
        /\n4998 \{:id 4998\}\nShown: 4998 to 4998. For more, pass offset 4999.$/,
      );
      expect(await inspect('*1', { path: '[7 :id]' })).toBe(`${number}\n7`);
      expect(await run('(count *1)')).toBe('=> 5000');
    });

    test('an index leads into a map only where its key cannot be written', async () => {
      expect(await inspect('{:a 1}', { path: '[0]' })).toMatch(/^There is no 0 in the value/);
      expect(await inspect('{inc 1}', { path: '[0]' })).toBe(`${number}\n1`);
    });

    test('one that is not the last value has a name of its own', async () => {
      const [held] = /\(replwright\.printer\/held \d+\)/.exec(await run('(range 9999) 1 2 3 4'));
      expect(await inspect(held)).toContain('9,999 items');
    });

    test.each([
      ['(repeat (range))', 'at least 10,000 items'],
      ['(apply str (repeat 100000 "é"))', 'string, 100,000 characters'],
      ['(let [a (atom nil)] (reset! a [a]) a)', '#atom [#cycle]'],
      ['(nth (iterate vector 1) 20000)', 'vector, 1 item'],
    ])('%s is summed up', async (code, expected) => {
      const reply = await run(code);
      expect(reply).toContain(expected);
      expect(reply.length).toBeLessThan(2500);
    });

    test('an image is an image', async () => {
      const code = jvm ? `(byte-array ${PNG})` : `(js/Uint8Array. (clj->js ${PNG}))`;
      for (const tool of ['clojure_eval', 'inspect_value'])
        expect((await suite.app.call(tool, { code })).content[1]).toEqual({
          type: 'image',
          mimeType: 'image/png',
          data: 'iVBORw0KGgoAAAAA',
        });
      expect(await run(code.replace('137', '1'))).not.toContain('image');
    });

    onJvm('a drawing comes as a PNG', async () => {
      const { content } = await suite.app.call('clojure_eval', {
        code: '(java.awt.image.BufferedImage. 3 2 1)',
      });
      expect(Buffer.from(content[1].data, 'base64').readUInt32BE(16)).toBe(3);
    });
  });

  describe('inspect_value', () => {
    onJvm('sums up Java maps', async () => {
      expect(await inspect('[(java.util.HashMap. {"a" 1})]')).toContain('Shape: [{"a" long}]');
    });

    test.each([
      ['{"a b" {nil [5 6]}}', '["a b" nil 1]', `${number}\n6`],
      ['{:state (atom {:n false})}', '[:state :n]', 'boolean\nfalse'],
      ['(atom [1])', '[]', `atom holding: vector, 1 item\nShape: [${number}]\n0 1`],
      ['(range)', '[100000]', `${number}\n100000`],
      ['(ex-info "a" {} (ex-info "b" {:k :v}))', '[:cause :data :k]', 'keyword\n:v'],
      ['(sorted-map 1 :a)', '[:x]', /^There is no :x in the value, which is:\nsorted map, 1 key/],
      ['{:a [1]}', '[:a 1]', /^There is no 1 at \[:a\], which is:\nvector, 1 item/],
      [
        '(do (defrecord Box [w]) (with-meta (->Box 1) {:m 1}))',
        '[]',
        /^record user.Box, 1 key\n.*\nMetadata: \{:m 1\}\n:w 1$/,
      ],
      ['(delay (println "forced"))', '[]', 'delay\n#delay …pending'],
      [
        '(map #(if (= 2 %) (throw (ex-info "no" {})) %) (iterate inc 0))',
        '[]',
        /2 items, and then it throws .*"no"\n0 0\n1 1$/,
      ],
      ['nil', '[]', 'nil\nnil'],
      ['1', ':a', /^path must be one EDN vector/],
      ['(throw (ex-info "bad" {}))', '[]', /ExceptionInfo: bad/],
      ...(jvm
        ? [
            ['(java.time.LocalDate/of 2020 1 2)', '[:year]', 'integer\n2020'],
            ['(do (deftype Cell [my-field]) (Cell. [:x]))', '[:my-field 0]', 'keyword\n:x'],
            ['(java.util.HashMap. {"k" (int-array [4])})', '["k" 0]', 'integer\n4'],
            [
              '[(reify Object (toString [_] (throw (Exception. "no")))) 1]',
              '[]',
              /\n0 #<.* threw java.lang.Exception: no>\n1 1$/,
            ],
            ['(promise)', '[]', 'promise\n#promise …pending'],
          ]
        : [['#js {:a #js [4]}', '[:a 0]', 'number\n4']]),
    ])('%s at %s', async (code, path, expected) => {
      const reply = await inspect(code, { path });
      if (typeof expected === 'string') expect(reply).toBe(expected);
      else expect(reply).toMatch(expected);
    });

    test('realises little of an endless sequence, and leaves *1 and *e alone', async () => {
      await run('(def made (atom 0)) (throw (ex-info "mine" {})) :kept');
      expect(await inspect('(repeatedly #(swap! made inc))', { limit: 2 })).toMatch(
        /at least .*\n0 1\n1 2\n/s,
      );
      await inspect('(nope)');
      expect(await run('[*1 (ex-message *e) (<= @made 10001)]')).toBe('=> [:kept "mine" true]');
    });

    test('the last page of a long lazy sequence offers no next one', async () => {
      expect(await inspect('(take 20001 (range))', { offset: 20_000 })).toMatch(
        /\n20000 20000\nShown: 20000 to 20000.$/,
      );
    });

    test('a page never passes the limit of a reply', async () => {
      const reply = await inspect('(vec (repeat 5000 (range 500)))', { limit: 5000 });
      const [, last, next] = /\nShown: 0 to (\d+). For more, pass offset (\d+).$/.exec(reply);
      expect([reply.includes('characters cut'), reply.includes(`\n${last} (0 1`), next - last]).toEqual([
        false,
        true,
        1,
      ]);
    });
  });

  describe('trace_calls', () => {
    test('loads a namespace that it is to trace', async () => {
      expect(await trace('(app.later/one)', 'app.later')).toBe('=> 1\nCalls:\n(one) => 1');
    });

    test('shows private functions and lazy results', async () => {
      expect(await trace('(app.core/total [2 4])', 'app.core')).toBe(
        '=> 3\nCalls:\n(total [2 4]) => 3\n (halves [2 4]) => (1 2)\n (half 2) => 1\n (half 4) => 2',
      );
    });

    test('shows the path to a throw first, with locals', async () => {
      expect(await trace('(app.core/total [2 3])', 'app.core', { locals: true })).toMatch(
        /ExceptionInfo: three\n.*Path to the throw:\n\(total \[2 3\]\)\n\(half 3\)\n \| y = 3\n \| a = 3\nCalls:/s,
      );
    });

    test.each([
      ['(app.core/fib 2)', 'app.core/fib', '(fib 2) => 1\n (fib 1) => 1\n (fib 0) => 0'],
      [
        '(app.core/area {:kind :square :side 2})',
        'app.core/area',
        '(area [:square] {:kind :square, :side 2}) => 4',
      ],
      ['(app.core/bump (atom 0))', 'app.core/bump', '(bump #atom 0) => #atom 1'],
      ['(first (app.core/naturals))', 'app.core/naturals', '(naturals) => (0 …unrealised)'],
      ['(app.core/twice 1)', 'app.core/twice', 'Not traced, being macros'],
      ['1', 'app.core/table', 'being no functions: app.core/table.'],
      ['(inc 1)', 'map', 'the tracer itself runs on them'],
      ['1', 'app.core/tiny', 'Not called through its var: app.core/tiny.'],
      ['1', 'app.core/tin', 'Nothing ran: there is no var app.core/tin. Did you mean app.core/tiny'],
      ['1', 'no.such', 'Nothing ran: no.such is neither'],
      [
        '(app.core/down 300)',
        'app.core/down',
        'Path to the throw:\n(down 300)\n(down 299)\n(down 298)\n… 291 calls\n(down 6)',
      ],
    ])('%s, tracing %s', async (code, name, expected) => {
      expect(await trace(code, name)).toContain(expected);
    });

    test('locals come from loops, destructuring and comprehensions, and leave quoted forms alone', async () => {
      expect(await trace('(app.core/sum [5])', 'app.core/sum', { locals: true })).toContain(
        ' (sum [5] 0) => 5\n  | x = 5\n  | more = nil\n  | acc = 0\n  | x = nil\n  | more = nil\n  | acc = 5',
      );
      expect(await trace('(app.core/rich {:app.core/k 1})', 'app.core/rich', { locals: true })).toMatch(
        /^=> \(\(let \[q 1\]\)\)\n.* \| k = 1\n \| n = 0\n \| s = "A0"$/s,
      );
    });

    test('a long loop hides neither its end nor what is bound after it', async () => {
      await run('(defn loops [] (doseq [a (range 99)] a) (let [between :here] (doseq [b (range 99)] b)))');
      expect(await trace('(loops)', 'loops', { locals: true })).toMatch(
        /a = 23\n \| … 75 more bindings\n \| between = :here\n.*\| b = 98$/s,
      );
    });

    test('a function that was typed at the REPL has locals too', async () => {
      await run('(defn typed [x] (let [y (inc x)] y))');
      expect(await trace('(typed 1)', 'typed', { locals: true })).toContain('(typed 1) => 2\n | y = 2');
      await run('(do (defn typed [x] (let [z (dec x)] z)) nil)');
      expect(await trace('(typed 1)', 'typed', { locals: true })).toContain('(typed 1) => 0\nNo locals');
    });

    test('says when locals come from a file that differs from what is loaded', async () => {
      suite.app.write(CORE, files[CORE].replace('(* 1 x)', '(* 2 x)'));
      const reply = await trace('(app.core/total [2])', 'app.core/half', { locals: true });
      suite.app.write(CORE, files[CORE]);
      expect(reply).toMatch(/Edited since the last reload: app.core.*with locals a mix/);
    });

    test('many calls give a small tree and exact counts', async () => {
      const count = jvm ? 1_000_000 : 5000;
      const reply = await trace(`(dotimes [n ${count}] (app.core/tiny n))`, 'app.core/tiny', {
        timeout_ms: 200_000,
      });
      expect(reply).toContain(`${count.toLocaleString('en')} calls: tiny ${count.toLocaleString('en')}.`);
      expect(reply).not.toContain('characters cut');
    });

    onJvm('sees other threads, and runs no copy of a function that something has wrapped', async () => {
      const code = '(doto (Thread. #(app.core/cached 1) "worker") .start .join)';
      expect(await trace(code, 'app.core/cached', { locals: true })).toContain(
        '(cached 1) => 1 [thread worker]\nNo locals, as something has wrapped',
      );
    });

    onJvm('traces that are asked for at once do not mix', async () => {
      const others = [1, 2, 3].map(() => suite.app.connect());
      const code = (n) => `(do (Thread/sleep 30) (app.core/tiny ${n}))`;
      const replies = await Promise.all(
        others.map((other, n) => other.call('trace_calls', { code: code(n), trace: ['app.core'] })),
      );
      await Promise.all(others.map((other) => other.close()));
      expect(replies.map((reply) => unnumbered(reply.text))).toEqual(
        [0, 1, 2].map((n) => `=> ${n}\nCalls:\n(tiny ${n}) => ${n}`),
      );
    });

    test('every var is as it was, but for one that the code redefined', async () => {
      expect(await run(`(= before ${STATE})`)).toBe('=> true');
      await run('(defn typed [_] :old)');
      expect(await trace('(defn typed [_] :new)', 'typed')).toContain('Redefined while the code ran');
      expect(await run('(typed 1)')).toBe('=> :new');
    });
  });

  describe('a recording', () => recordingTests(suite, jvm));

  describe("the program's own output", () => {
    test('has taps', async () => {
      await run('(tap> {:seen (range 2)})');
      await until(async () => (await text('jobs', { action: 'output' })).includes('tap> {:seen (0 1)}'));
      expect(await text('jobs', { action: 'output' })).toBe('No new output.');
    });

    onJvm('comes with an evaluation, and whole from jobs', async () => {
      const body =
        '(println "root") (.println System/out "plain") (.println System/err "warn") (app.core/down 0)';
      const expected =
        /root\nplain\nstderr: warn\nUncaught in thread w: \S+ExceptionInfo: bottom\n {2}at app.core\/down/;
      expect(await run(`(doto (Thread. (fn [] ${body}) "w") .start .join)`)).toMatch(expected);
      expect(await run('1')).toBe('=> 1');
      expect(await text('jobs', { action: 'output' })).toMatch(expected);
    });

    test.each(jvm ? ['(.printStackTrace e)', '(.println System/err (pr-str e))'] : [])(
      'keeps the message, causes and project frames of %s',
      async (logging) => {
        const chatter = '(dotimes [n 200] (.println System/err (str "line " n)))';
        const thrown = '(try (app.core/total [3]) (catch Exception e (RuntimeException. "outer" e)))';
        const reply = await run(`(let [e ${thrown}] ${chatter} ${logging} ${chatter})`);
        for (const part of ['outer', 'three', 'at app.core/half (app/core.cljc:4)'])
          expect(reply).toContain(part);
        expect(reply.length).toBeLessThan(1500);
        await text('jobs', { action: 'output' });
      },
    );

    onJvm("has nothing of the way in which nREPL stops a closed session's thread", async () => {
      const dies = (name) =>
        run(`(doto (Thread. #(throw (IllegalMonitorStateException.)) "${name}") .start .join)`);
      expect(await dies('nREPL-session-1')).not.toContain('Uncaught');
      expect(await dies('worker')).toContain('Uncaught in thread worker');
      await text('jobs', { action: 'output' });
    });

    onJvm('reaches each client, and goes on when one of them leaves', async () => {
      await run("(def root (.getRawRoot #'*out*))");
      const other = suite.app.connect();
      const code = '(.println System/out "once")';
      expect((await other.call('clojure_eval', { code })).text.match(/once/g)).toHaveLength(1);
      await other.close();
      expect(await run("(identical? root (.getRawRoot #'*out*))")).toMatch(/^=> true\n.*\nonce\n/);
    });

    onJvm('a flood is cut, and does not push out a tap', async () => {
      const reply = await run('(tap> :early) (dotimes [n 50000] (.println System/out (str "line " n)))');
      expect(reply).toMatch(/line 49999\n/);
      expect(reply.length).toBeLessThan(1500);
      expect(await text('jobs', { action: 'output' })).toMatch(/no longer kept.*tap> :early.*line 49999/s);
    });
  });

  onJvm('an error from an instance of a reloaded record says so', async () => {
    const types = '(defprotocol Shape (sides [s])) (defrecord Sq [] Shape (sides [_] 4))';
    await run(`${types} (def old (->Sq)) ${types}`);
    for (const code of ['(sides old)', '(.sides ^Sq old)'])
      expect(await run(code)).toContain('an instance of user.Sq from before that was loaded again');
    expect(await inspect('old')).toBe('record user.Sq (from before it was loaded again), 0 keys');
    expect(await run('(defprotocol Shape (sides [s])) (sides (->Sq))')).toContain(
      'user.Sq implements user/Shape as it was before',
    );
    expect(await run('(defrecord Other []) (sides (->Other))')).not.toContain('loaded again');
  });
});

describe.each(RUNTIMES.filter(({ jvm }) => jvm))('a trace that times out on $name', ({ jvm }) => {
  const suite = suiteProject(files, jvm);

  test('says how far it got, even where the code ignores the interrupt', async () => {
    await suite.run(`(require 'app.core) (def before ${STATE})`);
    await suite.run('(def go-on (atom true)) (defn spin [n] (while @go-on (app.core/tiny n)))');
    const args = { code: '(spin 7)', trace: ['spin', 'app.core'], timeout_ms: 1500 };
    expect(await suite.text('trace_calls', args)).toMatch(
      /^Timed out after 1500 ms.*It had got to:\n(#\d+ )?\(spin 7\)/s,
    );
    expect(await suite.run(`[(= before ${STATE}) (reset! go-on false)]`)).toMatch(/^=> \[true false\]$/m);
  });
});
