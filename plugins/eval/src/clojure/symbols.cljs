(ns replwright.symbols
  "Describes a name as nbb knows it."
  (:require ["node:fs" :as fs]
            ["node:path" :as path]
            [clojure.string :as str]
            [nbb.classpath :as classpath]
            [replwright.relations :as relations]
            [replwright.support :refer [loaded-ns]]))

(defn unloaded
  "The file of a namespace that is on the class path, and not loaded."
  [ns-name]
  (let [stem (-> (str ns-name) (str/replace "-" "_") (str/replace "." "/"))
        files (for [folder (str/split (classpath/get-classpath) path/delimiter), extension [".cljs" ".cljc" ".clj"]]
                (path/resolve folder (str stem extension)))]
    (when-let [file (when-not (loaded-ns (symbol ns-name)) (first (filter fs/existsSync files)))]
      {:file file :text (fs/readFileSync file "utf8")})))

(defn- full-name [here sym]
  (or (some-> (get (ns-aliases here) sym) ns-name) sym))

(defn- facts [here text source?]
  (let [sym (symbol text)
        qualifier (some->> (namespace sym) symbol (full-name here))
        owner (some-> qualifier loaded-ns)
        found (if owner (get (ns-interns owner) (symbol (name sym))) (get (ns-map here) sym))
        named-ns (loaded-ns (full-name here sym))
        {:keys [doc arglists file line macro private dynamic] :as about} (when (var? found) (meta found))]
    (cond
      (var? found) (assoc (relations/relations found (symbol (str (:ns about)) (str (:name about))))
                          :name (str (:ns about) "/" (:name about))
                          :traits (vec (for [[word on?] {"macro" macro "private" private "dynamic" dynamic} :when on?] word))
                          :doc doc
                          :arglists (some-> arglists pr-str)
                          :file file
                          :line line
                          :text (when (and source? file (fs/existsSync file)) (fs/readFileSync file "utf8")))
      (special-symbol? sym) {:name text :traits ["special form"]}
      named-ns {:name (str named-ns) :traits ["namespace"] :doc (:doc (meta named-ns))
                :publics (mapv str (sort (keys (ns-publics named-ns))))}
      :else {:meantNs (or qualifier (full-name here sym))
             :near (cond
                     owner (mapv #(str (namespace sym) "/" %) (keys (ns-interns owner)))
                     (nil? (namespace sym)) (mapv str (keys (ns-map here))))})))

(defn symbol-info
  "Nil where the namespace in which to look is not loaded."
  [ns-name text source?]
  (some-> (loaded-ns (symbol ns-name)) (facts text source?)))
