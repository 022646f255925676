(ns replwright.locals
  "Compiles a copy of a function that tells of each local it binds. No var changes."
  (:require [clojure.string :as str]
            #?(:cljs ["node:fs" :as fs] :default [clojure.java.io :as io])))

(defn- names-in
  "The symbols that a binding form binds."
  [pattern]
  (cond (symbol? pattern) (when-not (#{'& '_} pattern) [pattern])
        (vector? pattern) (mapcat names-in pattern)
        (map? pattern) (mapcat (fn [[k v]]
                                 (cond (= :as k) [v]
                                       (not (keyword? k)) (names-in k)
                                       (#{"keys" "strs" "syms"} (name k)) (map (comp symbol name) v)))
                               pattern)))

(defn- telling [tell patterns]
  (cons 'do (for [local (mapcat names-in patterns)] (list tell (str local) (with-meta local nil)))))

(defn- tell-each [tell bindings]
  (vec (mapcat (fn [[pattern init]] [pattern init (gensym) (telling tell [pattern])]) (partition 2 bindings))))

(defn- tell-in-comprehension [tell bindings]
  (vec (mapcat (fn [[pattern init]]
                 (cond (= :let pattern) [:let (tell-each tell init)]
                       (keyword? pattern) [pattern init]
                       :else [pattern init :let [(gensym) (telling tell [pattern])]]))
               (partition 2 bindings))))

(defn- core-name
  "The name of the core macro that a symbol stands for here."
  [head]
  (when (symbol? head)
    (let [{owner :ns, own :name} (meta (try (resolve head) (catch #?(:cljs :default :default Exception) _ nil)))]
      (when (#{"clojure.core" "cljs.core"} (str owner)) (str own)))))

(defn- tell-bindings [tell [head bindings & body :as form]]
  (let [all #(telling tell (take-nth 2 bindings))]
    (case (when (and (vector? bindings) (even? (count bindings))) (core-name head))
      "let" (list* head (tell-each tell bindings) body)
      ("loop" "when-let" "when-some" "when-first") (list* head bindings (all) body)
      ("if-let" "if-some") (list* head bindings (list 'do (all) (first body)) (rest body))
      ("for" "doseq") (list* head (tell-in-comprehension tell bindings) body)
      form)))

(defn- rewrite
  "Macros stay unexpanded, so that each sees the forms and locals that it was written for."
  [tell form]
  (let [inner #(rewrite tell %)
        same-meta #(with-meta % (meta form))]
    (cond (seq? form) (if (= 'quote (first form)) form (same-meta (apply list (tell-bindings tell (map inner form)))))
          (record? form) form
          (map? form) (into (empty form) (map (fn [[k v]] [k (inner v)])) form)
          (vector? form) (same-meta (mapv inner form))
          :else form)))

(defn- arities [[_ _ & more]]
  (let [more (drop-while (some-fn string? map?) more)]
    (if (vector? (first more)) [more] (filter seq? more))))

(defn- file-text [file]
  #?(:cljs (when (and file (fs/existsSync file)) (fs/readFileSync file "utf8"))
     :default (when-let [place (and file (or (io/resource file) (when (.isFile (io/file file)) (io/file file))))]
                (slurp place))))

(defn- read-from
  "The first form from a line on. The lines before it are blanked, so that a stack trace has true numbers."
  [text line]
  (let [text (str (str/join (repeat (dec line) "\n")) (str/join "\n" (drop (dec line) (str/split-lines text))))]
    #?(:cljs (read-string text)
       :bb (read-string {:read-cond :allow} text)
       :clj (read {:read-cond :allow} (clojure.lang.LineNumberingPushbackReader. (java.io.StringReader. text))))))

(defn- defines? [form v]
  (and (seq? form) (#{"defn" "defn-"} (core-name (first form))) (= (second form) (:name (meta v)))))

(defn- compiled-as-written?
  "False once something has wrapped the function, as `memoize` and `instrument` do. A copy would skip that.
  Nor would it have the locals that a `defn` inside a `let` closes over, which are the function's fields."
  [f v]
  #?(:cljs true
     :bb true
     :clj (let [{own :name, owner :ns} (meta v)
                text (.getName (class f))]
            (and (every? #(java.lang.reflect.Modifier/isStatic (.getModifiers ^java.lang.reflect.Field %))
                         (.getDeclaredFields (class f)))
                 (str/starts-with? text (str (munge (str owner)) "$"))
                 (str/includes? text (str "$" (str/replace (munge (str own)) "." "_DOT_")))))))

(defn- compile-copy [form text file]
  (let [tell (gensym "tell")
        copy `(fn [~tell] ~(with-meta `(fn ~@(map #(rewrite tell %) (arities form))) (meta form)))]
    #?(:cljs (eval copy)
       :bb (eval copy)
       :clj (binding [*warn-on-reflection* false
                      *unchecked-math* (boolean (re-find #"(?m)^(#\?\(:clj\s+)?\(set! \*unchecked-math\* (true|:warn)" text))
                      *file* (str file)
                      *source-path* (str/replace (str file) #".*/" "")]
              (eval copy)))))

(defn watched
  "For `f`, the value of a var: `:make`, which takes a (fn [name value]) and gives the copy, or else `:lack`.
  `typed` is the var's definition, if it was typed at the REPL."
  [v f typed]
  (let [{:keys [file line], owner :ns} (meta v)]
    (binding [*ns* (the-ns (symbol (str owner)))]
      (try
        (let [on-disk (when-not (re-find #"form-init\d+" (str file)) (file-text file))
              form (cond on-disk (read-from on-disk line) typed (read-from typed 1))]
          (cond (nil? form) {:lack :no-source}
                (not (defines? form v)) {:lack :no-defn}
                (not (compiled-as-written? f v)) {:lack :wrapped}
                :else {:make (compile-copy form (str on-disk) file)}))
        (catch #?(:cljs :default :default Exception) _ {:lack :no-compile})))))
