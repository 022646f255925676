(ns replwright.support
  "What Replwright needs inside Babashka."
  (:require [replwright.sci-errors :as errors]
            [replwright.values :as values]))

(def loaded-ns find-ns)
(def causes errors/causes)
(def project-frames errors/project-frames)
(def place-of errors/place-of)
(def describe errors/describe)

(defn explain-last
  "Babashka's own report has no ex-data, and no place but the typed form's."
  []
  (print (describe *e))
  (flush)
  (values/restore! nil))
