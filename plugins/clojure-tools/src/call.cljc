(ns replwright.tool-call
  "Calls a function that is marked ^:tool.")

(defn- as-doubles [value]
  (if (vector? value) (mapv double value) (double value)))

(defn call
  "JSON has no 2.0, so the arguments whose keys are in `fractional` become doubles here."
  [id fractional arguments]
  (let [f (resolve (symbol id))]
    (if arguments
      (f (reduce #(update %1 (keyword %2) as-doubles) arguments fractional))
      (f))))
