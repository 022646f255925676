(ns replwright.expand
  "Expands macros, and writes the result as the namespace would."
  (:require [clojure.string :as str]
            #?(:cljs [cljs.pprint :as pprint] :default [clojure.pprint :as pprint])))

(declare expand-all)

(defn- like [form items]
  (with-meta (apply list items) (meta form)))

(defn- expand-each [locals forms]
  (map #(expand-all locals %) forms))

(defn- expand-let [locals [head bindings & body]]
  (let [recursive (when (= 'letfn* head) (take-nth 2 bindings))
        [locals bindings] (reduce (fn [[locals done] [local init]]
                                    [(conj locals local) (conj done local (expand-all locals init))])
                                  [(into locals recursive) []]
                                  (partition 2 bindings))]
    (list* head bindings (expand-each locals body))))

(defn- expand-arity [locals [params & body]]
  (apply list params (expand-each (into locals params) body)))

(defn- expand-fn [locals [head & more]]
  (let [[own arities] (split-with symbol? more)
        locals (into locals own)]
    (concat [head] own (if (vector? (first arities)) (expand-arity locals arities) (map #(expand-arity locals %) arities)))))

(defn- expand-methods [locals [head & more]]
  (cons head (for [part more] (if (seq? part) (apply list (first part) (expand-arity locals (rest part))) part))))

(defn- expand-case
  "The constants of a `case` are no code, even when they are lists."
  [locals [head tested & more :as form]]
  (let [[shift mask default clauses & kinds] more]
    (if (and (number? shift) (map? clauses) (keyword? (first kinds)))
      (list* head tested shift mask (expand-all locals default)
             (into (empty clauses) (for [[k [constant then]] clauses] [k [constant (expand-all locals then)]]))
             kinds)
      (concat [head (expand-all locals tested)]
              (mapcat (fn [[constant then :as clause]]
                        (if (next clause) [constant (expand-all locals then)] [(expand-all locals constant)]))
                      (partition-all 2 more))))))

(defn- expand-inside [locals [head & more :as form]]
  (case (when (symbol? head) head)
    (quote var) form
    (let* loop* letfn*) (expand-let locals form)
    fn* (expand-fn locals form)
    (reify* deftype*) (expand-methods locals form)
    (case* case) (expand-case locals form)
    catch (concat (take 3 form) (expand-each (conj locals (second more)) (drop 2 more)))
    . (let [[target member & args] more]
        (list* head (expand-all locals target)
               (if (seq? member) (apply list (first member) (expand-each locals (rest member))) member)
               (expand-each locals args)))
    (expand-each locals form)))

(defn- expand-once
  "A `defrecord` calls static methods of a class that only its evaluation makes."
  [form]
  #?(:cljs (macroexpand-1 form)
     :bb (macroexpand-1 form)
     :clj (try (macroexpand-1 form) (catch ClassNotFoundException _ form))))

(defn- expand-all
  "A local hides a macro of its name, and what is quoted stays."
  [locals form]
  (cond (and (seq? form) (seq form))
        (let [expanded (if (contains? locals (first form)) form (expand-once form))]
          (if (or (identical? expanded form) (= expanded form))
            (like form (expand-inside locals form))
            (recur locals expanded)))
        (record? form) form
        (map? form) (into (empty form) (map #(vec (expand-each locals %))) form)
        (or (vector? form) (set? form)) (into (empty form) (expand-each locals form))
        :else form))

(defn- as-written
  "The shortest name for a var here. A bare one is used only where the expansion has no other use for it."
  [taken sym]
  (let [own (symbol (name sym))
        owner (some-> (namespace sym) symbol find-ns)
        v (some-> owner ns-interns (get own))
        alias (some (fn [[alias n]] (when (= (str n) (str owner)) alias)) (sort-by key (ns-aliases *ns*)))]
    (cond (and v (not (taken own)) (= v (get (ns-map *ns*) own))) own
          (and owner alias) (symbol (str alias) (name sym))
          :else sym)))

(defn- bound-names [form]
  (set (for [part (tree-seq coll? seq form)
             :when (seq? part)
             bindings (filter vector? (take 3 part))
             local (tree-seq coll? seq (if (re-find #"^(let|loop|for|doseq|(if|when)-)" (str (some-> (first part) (as-> head (when (symbol? head) (name head))))))
                                         (take-nth 2 bindings)
                                         bindings))
             :when (simple-symbol? local)]
         local)))

(defn- shorten-names [taken form]
  (let [inner #(shorten-names taken %)]
    (cond (qualified-symbol? form) (as-written taken form)
          (seq? form) (if (= 'quote (first form)) form (apply list (map inner form)))
          (record? form) form
          (map? form) (into (empty form) (map #(mapv inner %)) form)
          (or (vector? form) (set? form)) (into (empty form) (map inner form))
          :else form)))

(defn- read-form [text]
  #?(:cljs (read-string text)
     :default (binding [*read-eval* false] (read-string {:read-cond :allow} text))))

(defn- laid-out [form]
  (str/trimr (with-out-str (pprint/with-pprint-dispatch pprint/code-dispatch (pprint/pprint form)))))

(defn expand
  "`how` is \"once\" or \"all\"."
  [texts how]
  (doall (for [text texts
               :let [form (read-form text)
                     expanded (if (= "all" how) (expand-all #{} form) (macroexpand-1 form))]]
           {:text (laid-out (shorten-names (bound-names expanded) expanded))
            :changed (not= form expanded)})))
