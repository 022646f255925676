(ns replwright.support
  "What Replwright needs inside nbb, whose server has no sessions and no bound on what it prints."
  (:require ["node:util" :as util]
            [nbb.core :as nbb]
            [replwright.sci-errors :as errors]))

(defonce sessions (atom {}))

(def loaded-ns find-ns)
(def causes errors/causes)
(def project-frames errors/project-frames)
(def place-of errors/place-of)
(def describe errors/describe)

(defn- bounded
  "A writer that sends `limit` characters and then keeps only the last ones, for `finish` to send.
  A loop that prints never lets the socket drain."
  [send! limit]
  (let [sent (volatile! 0) tail (volatile! "") skipped (volatile! 0)]
    {:write (fn [text]
              (if (< @sent limit)
                (do (vswap! sent + (count text)) (send! text))
                (let [extra (- (count (vswap! tail str text)) limit)]
                  (when (> extra limit) (vswap! skipped + extra) (vswap! tail subs extra)))))
     :finish (fn []
               (when (pos? @skipped) (send! (str "\u001eskipped\u001e" @skipped "\u001d")))
               (when (seq @tail) (send! @tail))
               (vreset! tail "")
               (vreset! skipped 0))}))

(defn- print-to! [write]
  (alter-var-root #'*print-fn* (constantly write))
  (alter-var-root #'*print-err-fn* (constantly write)))

(defn- printed [value limit]
  (let [text (binding [*print-length* (min limit (or *print-length* limit))] (pr-str value))]
    (if (> (count text) limit) (str (subs text 0 limit) "\u2026 [the value is cut: print a part of it]") text)))

(defn- run-form [state form tell! print-value]
  (doseq [[v value] (map vector [#'*1 #'*2 #'*3 #'*e] [(:one state) (:two state) (:three state) (:error state)])]
    (alter-var-root v (constantly value)))
  (-> (js/Promise. (fn [resolve _] (resolve (binding [*ns* (the-ns (symbol (:ns state)))] (nbb/load-string form)))))
      (.then (fn [value]
               (let [target (cond (re-find #"^\(ns\s" form) (second (read-string form))
                                  (re-find #"^\(in-ns\s" form) (second (second (read-string form))))]
                 (tell! "value" (if target "nil" (print-value value)))
                 (cond-> (assoc state :one value :two *1 :three *2 :error *e)
                   (and (symbol? target) (find-ns target)) (assoc :ns (str target))))))
      (.catch (fn [error]
                (tell! "exception" (describe error))
                (assoc state :error (errors/unwrapped error))))))

(defn run
  "Evaluates a form, given as text, in a session of our own. Its value or exception goes out as marked output."
  [session ns-name form limit printer]
  (let [send! *print-fn*
        {:keys [write finish]} (bounded send! (* 2 limit))
        tell! (fn [type text] (finish) (send! (str "\u001e" type "\u001e" text "\u001d")))
        before (get @sessions session {:ns "user"})]
    (if (and ns-name (not (find-ns (symbol ns-name))))
      (tell! "status" "namespace-not-found")
      (do
        (print-to! write)
        (doseq [method ["log" "info" "warn" "error"]]
          (aset js/console method (fn [& parts] (*print-fn* (str (apply util/format parts) "\n")))))
        (.then (run-form (cond-> before ns-name (assoc :ns ns-name)) form tell! #((if printer (resolve (symbol printer)) printed) % limit))
               (fn [state]
                 (when session (swap! sessions assoc session (cond-> state ns-name (assoc :ns (:ns before)))))
                 (tell! "ns" (:ns state))
                 (print-to! send!)
                 nil))))))
