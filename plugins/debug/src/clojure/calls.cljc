(ns replwright.calls
  "Records calls in bounded memory, from any thread.

  A call knows its parent, and the record holds only the first and the outermost calls, and the last throws."
  (:require [replwright.host-values :as host]
            [replwright.preview :refer [preview]]))

(def ^:private kept-first 200)
(def ^:private kept-of-each 40)
(def ^:private kept-in-all 3000)
(def ^:private kept-throws 8)
(def ^:private first-locals 24)
(def ^:private last-locals 8)

(defn- per-thread
  "A function that gives each thread its own volatile."
  []
  #?(:cljs (constantly (volatile! nil))
     :default (let [local (ThreadLocal.)]
                (fn [] (or (.get local) (let [cell (volatile! nil)] (.set local cell) cell))))))

(defn- thread-name []
  #?(:cljs nil :default (.getName (Thread/currentThread))))

(defn record
  "A new record, whose own thread is this one."
  []
  (let [cell (per-thread)]
    {:cell cell :own-cell (cell) :open (atom true) :total (atom 0) :counts (atom {}) :roots (atom 0)
     :kept (atom []) :throws (atom ())}))

(defn- changeable?
  "Whether a value can change, or holds one that can near its top, as a system's map holds atoms."
  [value depth]
  (case (host/kind value)
    (:reference :array) true
    :object #?(:cljs true :default (instance? CharSequence value))
    (:map :set :vector) (or (not (coll? value))
                            (and (pos? depth)
                                 (some #(changeable? % (dec depth)) (take 16 (if (map? value) (vals value) value)))))
    false))

(defn- hold
  "A function that gives the value's text in some room. What can change is printed now. The rest is held
  softly, since the head of a lazy sequence would keep all of it in memory."
  [value cell now?]
  (let [kind (host/kind value)]
    (cond
      (= :scalar kind) (fn [room _] (preview value room))
      (and now? (changeable? value 2))
      (let [call @cell
            _ (vreset! cell ::printing)
            text (try (preview value 200 :leave) (finally (vreset! cell call)))]
        (fn [room _] (if (> (count text) room) (str (subs text 0 (max 1 room)) "…") text)))
      :else #?(:cljs (fn [room lazy] (preview value room lazy))
               :bb (fn [room lazy] (preview value room lazy))
               :clj (let [soft (java.lang.ref.SoftReference. value)]
                      (fn [room lazy] (if-some [value (.get soft)] (preview value room lazy) "#collected")))))))

(defn- add-local
  "Keeps the first bindings, each name's first two, and the last ones, so that a loop hides nothing after it."
  [{:keys [total firsts lasts counts] :or {total 0 firsts [] lasts [] counts {}} :as locals} local text]
  (let [entry [total local text]]
    (merge locals
           {:total (inc total) :counts (update counts local (fnil inc 0))}
           (if (or (< total first-locals) (< (counts local 0) 2))
             {:firsts (conj firsts entry)}
             {:lasts (conj (into [] (take-last (dec last-locals) lasts)) entry)}))))

(defn tell-local [{:keys [open cell]} call local value]
  (when @open
    (swap! (:locals call) add-local local (hold value (cell) (:kept? call))))
  nil)

(defn causes [throwable]
  (take 16 (take-while some? (iterate ex-cause throwable))))

(defn thrower
  "The innermost call that threw this, or one of its causes."
  [{:keys [throws]} throwable]
  (some (fn [cause] (some (fn [[thrown call]] (when (identical? thrown cause) call)) @throws))
        (reverse (causes throwable))))

(defn- enter [{:keys [total counts roots kept own-cell]} cell label args]
  (let [parent @cell
        nth-call (get (swap! counts update label (fnil inc 0)) label)
        id (swap! total inc)
        depth (if parent (inc (:depth parent)) 0)
        nth-child (swap! (if parent (:calls parent) roots) inc)
        near-top? (and (< depth 4) (<= nth-child 4) (:kept? parent true))
        kept? (and (or (<= id kept-first) (<= nth-call kept-of-each) near-top?) (< (count @kept) kept-in-all))
        call {:id id :label label :parent parent :kept? kept? :depth depth
              :thread (when-not (or parent (identical? cell own-cell)) (thread-name))
              :args (into [] (comp (take 21) (map #(hold % cell kept?))) args)
              :calls (atom 0) :locals (atom nil) :outcome (volatile! nil)}]
    (when kept? (swap! kept conj call))
    call))

(defn- note-throw! [{:keys [throws] :as record} call throwable]
  (vreset! (:outcome call) {:thrown (host/class-name throwable) :message (ex-message throwable)})
  (when-not (thrower record throwable)
    (swap! throws #(doall (take kept-throws (cons [throwable call] %))))))

(defn- invoke
  "As `apply`, on much less stack."
  [f args]
  (case (if (vector? args) (count args) -1)
    0 (f)
    1 (f (args 0))
    2 (f (args 0) (args 1))
    3 (f (args 0) (args 1) (args 2))
    4 (f (args 0) (args 1) (args 2) (args 3))
    (apply f args)))

(defn recording
  "Applies `f`, and records it. `choose` may give another function to apply, for the call."
  [{:keys [open] :as record} label choose f args]
  (let [cell ((:cell record))
        parent @cell]
    (if (or (not @open) (keyword? parent))
      (invoke f args)
      (let [call (enter record cell label args)]
        (vreset! cell call)
        (try
          (let [result (invoke (if choose (choose call) f) args)]
            (when @open (vreset! (:outcome call) {:result (hold result cell (:kept? call))}))
            result)
          (catch #?(:cljs :default :default Throwable) throwable
            (when @open (note-throw! record call throwable))
            (throw throwable))
          (finally (when @open (vreset! cell parent))))))))
