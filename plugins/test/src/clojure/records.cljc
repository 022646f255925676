(ns replwright.records
  "What Replwright has loaded and tested. The REPL keeps it, so that every client and every start agree."
  (:require [replwright.support :as support]))

;; By namespace name:
;;   :hash, :modified  of the text last loaded; the hash is empty while a load is owed
;;   :names            the vars that its file made
;;   :witness          one of them with its metadata, which any other load replaces
;;   :effects, :lost   its top-level forms that define nothing, and those that it once had
;;   :kept             the vars that have kept their value through a load
;;   :gone             whether its file was deleted
;;   :untested         whether its tests failed, or a change may have affected them since
(defonce records (atom {}))

(defn interns [ns-name]
  (if-let [n (find-ns (symbol ns-name))] (ns-interns n) {}))

(defn typed?
  "Whether a var was last defined at a REPL."
  [v]
  (let [{:keys [file line]} (meta v)]
    (boolean (and line (re-find #"^(NO_SOURCE_\w+|REPL|<\w+>|\*cider-repl.*|)$|form-init\d+\.clj$" (str file))))))

(defn from-file? [ns-name sym v]
  (let [{:keys [file protocol]} (meta v)]
    (or (contains? (get-in @records [ns-name :names]) sym)
        (and file (not (typed? v)))
        (and (var? protocol) (not (typed? protocol))))))

(defn loaded? [ns-name]
  (and (some? (support/loaded-ns (symbol ns-name))) (not (get-in @records [ns-name :gone]))))

(defn- marked? [ns-name key tools-namespace-key]
  (let [marks (some-> (find-ns (symbol ns-name)) meta)
        config (some-> (get (interns "clj-reload.core") '*config*) deref)]
    (boolean (or (false? (get marks tools-namespace-key))
                 (when (map? config) (contains? (set (get config key)) (symbol ns-name)))))))

(defn no-unload? [ns-name]
  (marked? ns-name :no-unload :clojure.tools.namespace.repl/unload))

(defn state-of [ns-name]
  (let [{:keys [hash modified untested] [v metadata] :witness} (get @records ns-name)]
    {:loaded (loaded? ns-name)
     :loadedHash hash
     :loadedModified modified
     :loadedElsewhere (boolean (and v (not (typed? v)) (not (identical? metadata (meta v)))))
     :noReload (marked? ns-name :no-reload :clojure.tools.namespace.repl/load)
     :untested untested}))

(defn owe!
  "Comes before anything loads, so that a fault midway forgets nothing."
  [stale affected]
  (doseq [ns-name stale] (swap! records assoc-in [ns-name :hash] ""))
  (doseq [ns-name affected] (swap! records assoc-in [ns-name :untested] true)))

(defn tested! [ns-name untested]
  (swap! records assoc-in [ns-name :untested] untested))

(defn record! [{:keys [ns hash modified effects]} kept]
  (let [own (remove (comp typed? val) (filter #(:file (meta (val %))) (interns ns)))
        witness (first (sort-by #(:line (meta %) 0) (map val own)))]
    (swap! records update ns
           (fn [old]
             (assoc old
                    :hash hash :modified modified :gone false :kept kept
                    :names (set (map key own))
                    :witness (when witness [witness (meta witness)])
                    :effects (set effects)
                    :lost (set (remove (set effects) (concat (:lost old) (:effects old)))))))))

(defn adopt!
  "Records the namespaces that something else has loaded from the files as they are now."
  [units]
  (doseq [{:keys [ns] :as unit} units
          :when (and (loaded? ns) (nil? (get-in @records [ns :hash])))]
    (record! unit nil)))

(defn forget! [ns-name]
  (swap! records update ns-name (fn [{:keys [lost effects]}] {:gone true :lost (set (concat lost effects))})))

(defn leftovers
  "What a fresh REPL would not have: in some namespaces, and from those whose files are gone."
  [ns-names]
  {:typed (for [ns-name ns-names [sym v] (sort-by key (interns ns-name)) :when (typed? v)] (str ns-name "/" sym))
   :kept (for [ns-name ns-names sym (get-in @records [ns-name :kept])] (str ns-name "/" sym))
   :lost (for [[ns-name {:keys [lost gone]}] @records :when (or gone (some #{ns-name} ns-names)) form lost] {:ns ns-name :form form})})

(defn call-hook!
  "clj-reload's way for a namespace to stop and start what it runs."
  [ns-name hook]
  (when-let [f (get (interns ns-name) hook)] (f)))
