(ns replwright.streams
  "Listens to what a JVM prints outside any REPL session. All of it still goes where it went."
  (:require [replwright.support :as support])
  (:import (java.io OutputStream PrintStream PrintWriter Writer)
           (java.nio.charset Charset)))

(defn- charset-of
  "The one in which the JVM writes to stdout or stderr."
  ^String [stream]
  (or (some #(System/getProperty (format % stream)) ["%s.encoding" "sun.%s.encoding"])
      (.name (Charset/defaultCharset))))

(defonce ^:private ^ThreadLocal passing (ThreadLocal.))

(defn- pass-on
  "An editor may have chained one of these streams to another, and the text must be heard once."
  [write hear text]
  (if (.get passing)
    (write)
    (do (.set passing true)
        (try (write) (finally (.set passing nil)))
        (hear text))))

(defn- tee-stream [^PrintStream original ^String charset hear]
  (let [write (fn [^bytes data offset length]
                (pass-on #(.write original data (int offset) (int length))
                         hear (String. data (int offset) (int length) charset)))
        both (proxy [OutputStream] []
               (write
                 ([data] (if (bytes? data) (write data 0 (count data)) (write (byte-array [(unchecked-byte data)]) 0 1)))
                 ([data offset length] (write data offset length)))
               (flush [] (.flush original)))]
    (PrintStream. ^OutputStream both true charset)))

(defn- tee-writer [^Writer original hear]
  (let [write (fn [^String text] (pass-on #(.write original text) hear text))
        text-of #(cond (string? %) % (integer? %) (str (char %)) :else (String. ^chars %))
        both (proxy [Writer] []
               (write
                 ([data] (write (text-of data)))
                 ([data offset length] (write (subs (text-of data) offset (+ offset length)))))
               (flush [] (.flush original))
               (close [] (.close original)))]
    (if (instance? PrintWriter original) (PrintWriter. ^Writer both true) both)))

(defn- replace!
  "Gives the undoing, which leaves alone whatever someone else has put there since."
  [current put! wrap]
  (let [original (current)
        ours (wrap original)]
    (put! ours)
    #(when (identical? ours (current)) (put! original))))

(defn- replace-root! [^clojure.lang.Var v hear]
  (replace! #(.getRawRoot v) #(alter-var-root v (constantly %)) #(tee-writer % hear)))

(defn- handler [^Thread$UncaughtExceptionHandler original ^PrintStream terminal hear]
  (reify Thread$UncaughtExceptionHandler
    (uncaughtException [_ thread throwable]
      ;; nREPL stops the thread of a session that closes, which may be waiting on a lock.
      (let [killed? (or (= "java.lang.ThreadDeath" (.getName (class throwable)))
                        (and (instance? IllegalMonitorStateException throwable)
                             (.startsWith (.getName thread) "nREPL-session-")))]
        (cond original (.uncaughtException original thread throwable)
              (not killed?) (do (.print terminal (str "Exception in thread \"" (.getName thread) "\" "))
                                (.printStackTrace throwable terminal)))
        (when-not killed?
          (hear :uncaught {:thread (.getName thread) :text (support/describe throwable)}))))))

(defn listen!
  "`hear` gets :out or :err with text, and :uncaught with a map. Gives the functions that undo it."
  [hear]
  (let [out (partial hear :out)
        err (partial hear :err)]
    [(replace! #(Thread/getDefaultUncaughtExceptionHandler) #(Thread/setDefaultUncaughtExceptionHandler %)
               #(handler % System/err hear))
     (replace! (fn [] System/out) #(System/setOut %) #(tee-stream % (charset-of "stdout") out))
     (replace! (fn [] System/err) #(System/setErr %) #(tee-stream % (charset-of "stderr") err))
     (replace-root! #'*out* out)
     (replace-root! #'*err* err)]))
