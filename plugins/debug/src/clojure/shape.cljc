(ns replwright.shape
  "Sums up what values are made of, as in [{:id long, :tags? #{keyword}}]."
  (:require [clojure.string :as str]
            [replwright.host-values :as host]
            [replwright.preview :refer [preview]]
            [replwright.values :refer [shorten]]))

(def sampled
  "How many items of a collection are looked at."
  100)

(def ^:private most-keys 24)

(defn type-name [value]
  (case (host/kind value)
    :string "string"
    :scalar (cond (nil? value) "nil"
                  (keyword? value) "keyword"
                  (symbol? value) "symbol"
                  (boolean? value) "boolean"
                  :else #?(:cljs "number" :default (str/lower-case (str/replace (host/class-name value) #".*\." ""))))
    :map (cond (record? value) (str "record " (host/class-name value) (when (host/outdated? value) " (from before it was loaded again)"))
               (sorted? value) "sorted map"
               (map? value) "map"
               :else (host/class-name value))
    :set (cond (sorted? value) "sorted set" (set? value) "set" :else (host/class-name value))
    :vector "vector"
    :seq (cond #?@(:cljs [] :default [(instance? clojure.lang.PersistentQueue value) "queue"])
               (list? value) "list"
               (host/size value) "seq"
               :else "lazy seq")
    :reference (host/reference-name value)
    :function "function"
    (host/class-name value)))

(declare shape-of)

(defn- sample
  "Some items of each collection. A nested lazy sequence is not started for this."
  [collections]
  (let [each (max 3 (quot sampled (count collections)))
        taken (fn taken [items n]
                (when (and (pos? n) (not (host/pending? items)) (seq items))
                  (cons (first items) (lazy-seq (taken (rest items) (dec n))))))]
    (mapcat #(taken % each) collections)))

(defn- map-shape [maps depth]
  ;; The entry of a Java map is no sequence.
  (let [entries (for [m maps [k v] (take sampled m)] [k v])
        names (when (every? (comp (some-fn ident? string?) first) entries) (distinct (map first entries)))
        by-name (when names (group-by first entries))]
    (if (and names (<= (count names) most-keys))
      (str "{"
           (str/join ", " (for [k names :let [own (by-name k)]]
                            (str (preview k 40) (when (< (count own) (count maps)) " (optional)") " "
                                 (shape-of (map second own) depth))))
           "}")
      (let [entries (take sampled entries)]
        (str "{" (shape-of (map first entries) depth) " → " (shape-of (map second entries) depth) "}")))))

(defn- alike-shape [[one :as values] depth]
  (let [items #(str %1 (if-let [found (seq (sample values))] (shape-of found (dec depth)) (when (some host/pending? values) "…")) %2)]
    (case (when (pos? depth) (host/kind one))
      :map (str (when (record? one) (str "#" (host/class-name one))) (map-shape values (dec depth)))
      :set (items "#{" "}")
      :vector (items "[" "]")
      :seq (items "(" ")")
      :array (items (str "#" (host/class-name one) " [") "]")
      (type-name one))))

(defn- shape-of [values depth]
  (let [by-type (group-by type-name (take sampled values))]
    (str/join "|" (distinct (map #(alike-shape (by-type %) depth) (sort (keys by-type)))))))

(defn shape
  "As deep as fits in `room`."
  [value room]
  (let [shapes (map #(shape-of [value] %) (list 5 4 3 2 1))]
    (or (first (filter #(<= (count %) room) shapes)) (shorten (last shapes) room))))
