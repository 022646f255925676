import { join } from 'node:path';
import { testProject } from 'replwright/testing';
import { expect, test } from 'vitest';
import { ruleTester } from './support.js';

const habit = (name) => `(ns ${name} (:require [acme.widgets :as w]))
(defn one [el] (w/read-val (w/render (.getAttribute el "id"))))`;
const HABITS = Object.fromEntries(['p', 'q', 'r'].map((name) => [`src/${name}.cljs`, habit(name)]));
const rule = ruleTester({
  ...HABITS,
  'src/kinds.clj': `(ns kinds)
(defmacro defkind [kind] \`(defmacro ~(symbol (str "def" kind)) [name# & body#] (list 'def name# (cons 'fn body#))))
(defkind page)`,
  'src/shop.clj': `(ns shop)
(defn fetch [context id node] [context id node])
(def price (memoize (fn [item] item)))
(def codes [:unhandled])`,
});
const widgets = (code) => `.cljs (ns a (:require [acme.widgets :as w]))\n${code}`;
const shop = (code) => `(ns a (:require [shop]))\n${code}`;
const matching = (code) => `(ns a (:require [clojure.core.match :refer [match]]))\n${code}`;

rule('misspelt-name', {
  invalid: [
    [widgets('(w/rendr 1)'), 'did you mean w/render?'],
    [widgets('(w/reed-val 1)'), 'did you mean w/read-val?'],
    ['.cljs (defn f [el] (.getAtribute el "id"))', 'did you mean .getAttribute?'],
    ['.cljs (ns a (:require [acme.wigdets]))', 'did you mean acme.widgets?'],
  ],
});

rule('misspelt-keyword', { invalid: [['(prn :unhandloed)', 'did you mean unhandled?']] });

rule('unresolved-symbol', {
  invalid: [
    [widgets('(defn f [] (w/render (inc total)))'), 'total seems to be unresolved'],
    [matching('(defn f [v] (match v [:a x] x [:b _] x))'), 'error: unresolved symbol x'],
    [matching('(defn f [v] (match v (n :guard evn?) n))'), 'did you mean even?'],
    ['.cljs (ns a (:require [rumext.alpha :as mf])) (mf/defc c [p] [:p (props p)])', 'error: unresolved'],
  ],
  valid: [
    '(ns a (:require [kinds :refer [defpage]])) (defpage home [request] (prn request))',
    '.cljc (ns a (:require [#?@(:clj [clojure.test :refer] :cljs [cljs.test :refer-macros]) [is]])) (is 1)',
    matching(`(defn f [v k] (match [v k] [{:a a} k] a [([x & xs] :seq) 'b] [x xs] [(:or 1 2) _] 0
[([y] :as all) (n :guard [odd? pos?])] [y all n] :else nil))`),
  ],
});

rule('invalid-arity', {
  invalid: [
    ['.cljs (defrecord R [a]) (R. 1 2)', 'warning: R. is called with 2 arguments but takes 1'],
    ['.cljs (defn f [a] (swap! a (fn [x] x) 1))', 'swap! calls this function with 2 arguments'],
    [widgets('(defn two [a b] [a b]) (w/render 1 (two 1))'), 'unless w/render rewrites the call'],
    [shop('(shop/price 1 2)'), 'is called with 2 arguments but takes 1'],
    [matching('(defn f [v] (match v [x] (inc x 1)))'), 'error: clojure.core/inc'],
  ],
  valid: [shop('(shop/price 1)'), '.cljs (defrecord R [a]) (R. 1) (R. 1 nil nil nil)'],
});

rule('swapped-arguments', {
  invalid: [
    [shop('(defn f [id] (partial shop/fetch id))'), 'is given id as argument 1'],
    ['(defn f ([code] (f code nil)) ([opts code] [opts code]))', 'is given code as argument 1'],
  ],
  valid: [shop('(defn f [context id] (partial shop/fetch context id))')],
});

rule('function-as-value', {
  invalid: [
    ['(defn f [] [:div [:span name]])', 'no local is named name'],
    ['(defn f [] {:block/uuid (random-uuid) :block/type type})', 'no local is named type'],
    ['(defn f [m] (get-in m [:shapes key]))', 'no local is named key'],
    [widgets('(w/render (fn [m] (assoc m :name name)))'), 'no local is named name'],
  ],
  valid: [
    '(def steps {:count count :encode name :path [:a name]})',
    widgets('(w/each [name [1]] (do (str name)))'),
  ],
});

const rum = (code) =>
  `.cljs (ns a (:require [rum.core :as rum])) (rum/defcs c [state a] [:p state a]) ${code}`;
rule('component-arity', {
  invalid: [
    ['(ns a (:require [schema.core :as s])) (s/defn f [a :- s/Int] a) (f 1 2)', 'its s/defn lists 1'],
    [rum('(c 1 2)'), 'is given 2 arguments but takes 1'],
  ],
  valid: [rum('(c 1)')],
});

rule('unused-value', {
  invalid: [
    [
      '.cljs (ns a (:require [potok.v2.core :as ptk])) (ptk/reify ::a ptk/UpdateEvent (update [_ s] (assoc s :a 1) s))',
      'the result of assoc is thrown away',
    ],
  ],
});

rule('threading-step', {
  invalid: [
    ['(defn f [m] (-> m :a #(inc %)))', 'write (#(…))'],
    ['(defn f [m] (-> m (dissoc m :a)))', 'drop m from this step'],
    ['(defn f [m k] (cond-> m k (update m :a inc)))', 'drop m from this step'],
  ],
  valid: ['(defn f [m] (-> m :a (#(inc %))))', '(defn f [m] (-> m (assoc :old m) (merge m)))'],
});

rule('path-as-key', {
  valid: ['(defn f [cache k] (get cache [::size k]))'],
  invalid: [
    ['(defn f [m id] (assoc m [:users id] 1))', 'use assoc-in'],
    ['(defn f [m] (-> m (dissoc [:a :b])))', 'give it each key'],
    ['(defn f [m] (assoc m [:a] 1))', 'use assoc-in'],
  ],
});

rule('duplicate-key-args', {
  invalid: [['(ns a (:require [clojure.set :as s])) (defn f [a b] (s/union a b b))', 'is given b twice']],
});

rule('not-a-function', { invalid: [['(defn f [c] (new c 1))', 'error: new takes the name of a class']] });

rule('constant-condition', {
  invalid: [
    ['(defn f [xs] (if (empty xs) 1 2))', 'test with empty?'],
    ['(defn f [running?] (while running? (prn)))', 'read it with @'],
    ['(defn f [xs] (when (seq? xs) (mapv inc xs)))', 'test with seq'],
  ],
  valid: ['(defn f [form] (when (seq? form) (first form)))', '(defn f [xs] (or (empty xs) []))'],
});

test('a write is told of what it leaves unused, and of no name that only looks like a slip', async () => {
  const project = await testProject({ files: { ...HABITS, 'test/t.clj': "(ns t) (#'a/tested 1)" } });
  const head = `(ns a (:require [acme.widgets :as w] [clojure.string :refer [trim triml]] [promesa.core :as p]))
(defn- clean [s] (triml s)) (defn- tested [s] (w/render s)) (defmulti m :kind)\n`;
  const rows = [
    ['(defn f [s] (when-let [t (s)] @))', '(prn t)', '(prn s)', 't is never used'],
    ['(defn f [s] (p/let [t (s)] @))', '(prn t)', '(prn s)', 't is never used'],
    ['(defmethod m :a [x y] @)', '(+ x y)', '(+ x x)', 'y is never used'],
    ['(defmethod m :a [x y] @)', '(+ x 1)', '(+ x 2)'],
    ['(defmethod m :a [x y] @)', '(let [y 1] (+ x y y))', '(let [y 1] (+ x y))'],
    ['(defn f [s] (reify Object (valueOf [_] s) @))', '', '(equiv [_ s] 1)'],
    ['(defn f [s] @)', '(clean s)', '(str s)', 'the last use of clean'],
    ['(defn f [s] @)', '(clean (clean s))', '(clean s)'],
    ['(defn f [s] @)', '(tested s)', '(str s)'],
    ['(defn f [s] @)', '(trim s)', '(str s)', 'the last use of trim'],
    ['(defn f [s] @)', 's', '[(w/renders s) (w/read-var s) (w/lead-val s) (.getAttributes s)]'],
    ['(defn f [s] @)', 's', '(w/with-row [row s] (prn row))'],
    ['(defn f [s] @)', 's', '(w/pipe s (clean))'],
    ['(defn f [s] @)', 's', '(get s [:user/id 1])'],
  ];
  try {
    for (const [form, old, fresh, told] of rows) {
      const [before, after] = [old, fresh].map((part) => `${head}(p/resolved 1) ${form.replace('@', part)}`);
      const path = join(project.dir, 'src/a.cljs');
      const found = await project.use('analysis').introduced([{ path, before, after }]);
      expect(
        found.map(({ message }) => message),
        after,
      ).toEqual(told ? [expect.stringContaining(told)] : []);
    }
  } finally {
    await project.close();
  }
});

rule('host-argument', {
  invalid: [['.cljs (defn f [url] (js/fetch url {:method "POST"}))', 'write #js before it']],
  valid: ['.cljs (defn f [u] (js/console.log {:a 1}) (js/fetch u #js {:a 1}))'],
});

rule('cljs-refer-all', {
  invalid: [['.cljs (ns a (:require [clojure.string :refer :all])) (trim "")', 'list the names']],
  valid: ['.cljc (ns a (:require #?(:clj [clojure.string :refer :all]))) #?(:clj (trim ""))'],
});

rule('other-platform', { invalid: [['.cljs (JSON/parse "1")', 'write js/JSON.parse']] });

const frame = (code) => `.cljs (ns a (:require [re-frame.core :as rf]))\n${code}`;
rule('event-handler', {
  invalid: [[frame('(rf/reg-event-db :a (fn [{:keys [db]} _] db))'), 'gives the db itself']],
  valid: [frame('(rf/reg-event-fx :a (fn [{:keys [db]} _] {:db db :fx [[:log 1] [:beep]]}))')],
});

rule('type-mismatch', {
  invalid: [
    ['(defn f [a] (let [v @a] (reset! v 1)))', 'write a'],
    ['(defn f [m] (get-in [:user :id] m))', 'swap the arguments'],
    ['(defn f [x] (instance? x String))', 'takes the type first'],
    ['(defn f [xs] (throw (some string? xs)))', 'is a boolean or nil'],
    ['(defn f [x] (= slurp (class x)))', 'which is a function'],
    ['(defn f [m k] (let [v (m k)] (if v 1 (str "no " v))))', 'v is nil or false here'],
  ],
  valid: [
    '(ns a (:require [midje.sweet :refer [fact =>]])) (defn g [a] (inc @a)) (defn f [c] (g c)) (fact (f :conn) => 1 (provided (g :conn) => 1))',
    '(def cache (delay (atom {}))) (defn f [] (swap! @cache assoc :a 1))',
    '(defn f [m k] (let [v (m k)] (if v (str "is " v) (ex-info "no" {:v v}))))',
  ],
});

rule('java-member', { invalid: [['(.currentTimeMillis System)', 'java.lang.Class has no method']] });

rule('format', {
  valid: ['(def query (str "select %s " "from users"))'],
  invalid: [['(defn f [n] (str "%d items" n))', 'use format']],
});

rule('missing-deref', {
  invalid: [['(defn f [state] (swap! state inc) (pos? state))', 'write @state']],
  valid: [
    '(defn f [v] (vswap! v inc) (pos? @v))',
    '(defn f [v held?] (if held? (inc @v) (dec v)))',
    '(defn f [s] (if (number? s) (pos? s) (inc @s)))',
  ],
});

rule('missing-apply', {
  invalid: [['(defn g [a & opts] [a opts]) (defn f [& opts] (g 1 opts))', 'call it with apply']],
  valid: ['(defn g [a & opts] [a opts]) (defn f [& opts] (apply g 1 opts) (g opts))'],
});

rule('endless-loop', {
  invalid: [['(defn f ([a] (f a)) ([a b] [a b]))', 'only calls itself']],
  valid: ['(defn f ([a] (f a 1)) ([a b] [a b]))', '(defn f [f] (f 1))'],
});

rule('unknown-key', {
  invalid: [
    ['(defn open [& {:keys [id]}] id) (defn f [user-id] (open user-id))', 'write :id before user-id'],
  ],
  valid: ['(defn open [& {:keys [id]}] id) (defn f [options] (open options))'],
});

const running = (expansion) => `(ns a (:require [acme.ioc :as ioc]))
(defn pause [state value] [state value]) (defmacro run [& body] ${expansion}) (run (inc (pause 1)))`;
rule('invalid-arity', {
  valid: [running('(ioc/machine `(do ~@body))')],
  invalid: [[running('(let [n (ioc/size)] `(do ~@body))'), 'error: a/pause is called with 1 argument']],
});
