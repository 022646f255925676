import { join } from 'node:path';
import { testProject } from 'replwright/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';

const FILES = {
  'deps.edn': '{:paths ["src"]}',
  'src/app/shop.clj': `(ns app.shop (:require [acme.db :as db]))
(defn total [cart] (db/fetch (:currency cart) (.getPrice cart) "unit-price" (:lang cart) (:page/title cart)))
(defn words [] (db/query :lang (fact 1) (db/row-count 1)))`,
  'src/app/tags.clj': '(ns app.tags) (doseq [tag (list)] (intern *ns* tag 1)) (defn page [] (app.tags/h1))',
};
const PLAIN = '(ns app.a (:require [acme.db :as db] [app.shop :as shop] [app.tags :as tags]))\n';
const OPEN = '(ns app.a (:use acme.sweet))\n';

let project;
beforeAll(async () => {
  project = await testProject({ files: FILES });
});
afterAll(() => project.close());

/** A row is code with an `…`, what stood there, what the write puts there, and a part of its one finding. */
const writes = (name, rows) =>
  test(name, async () => {
    for (const [row, old, fresh, told] of rows) {
      const [, extension = '.clj', code] = /^(?:(\.\w+) )?(.*)/s.exec(row);
      const text = code.startsWith('(ns') ? code : PLAIN + code;
      const [before, after] = [old, fresh].map(
        (part) => `${text.replace('…', part)}\n(comment db/a shop/b tags/c)`,
      );
      const path = join(project.dir, `src/app/a${extension}`);
      const found = await project.use('analysis').introduced([{ path, before, after }]);
      expect
        .soft(
          found.filter(({ rule }) => !rule.startsWith('unused-')).map(({ message }) => message),
          after,
        )
        .toEqual(told ? [expect.stringContaining(told)] : []);
    }
  });

writes('a name that nothing explains is told, under a macro or beside a library without source', [
  ['(defn f [x] (db/with-db [c x] (prn (inc …))))', 'x', 'amount', 'amount seems to be unresolved'],
  ['(defn f [x] (db/with-db [c x] (prn …)))', 'x', '(total x)', 'write shop/total'],
  ['(defn f [x] (db/with-db [c x] (prn …)))', 'x', '(fact x)'],
  ['(defn f [x] (db/with-db [c x] (prn (inc it) …)))', '(dec it)', '1'],
  ['(defn f [x] (db/with-db [c x] (prn (inc it) …)))', '1', '(dec it)'],
  ['(defn f [x] (db/with-state …))', 'x', '(bind y x) (inc y)'],
  ['(defn f [x] (db/GET "/" …))', '_ (prn x)', 'req (prn x req)'],
  ['(defn f [x] (db/GET "/" …))', 'x', '{body :body} (prn body)'],
  [`${OPEN}(def port 1) (def config {:port …})`, 'port', 'number', 'number seems to be unresolved'],
  [`${OPEN}(defn f [x] (… x 1))`, 'within', 'withn', 'withn seems to be unresolved'],
  [`${OPEN}(defn f [x] (… x 1))`, 'max', 'greatest'],
  [`${OPEN}(defn f [x] (let […] (prn x y)))`, 'y 1', '', 'y seems to be unresolved'],
  ['(ns app.a (:use …)) (defn f [x] (h1 x))', '[acme.html :only [h1]]', 'app.tags'],
  ['(ns app.a (:use acme.sweet …)) (defn f [x] (total x))', 'app.shop', '', 'total seems to be unresolved'],
  ['(ns app.a (:use …)) (defn f [x] (map trim x))', 'acme.text', 'acme.sweet'],
  [`${OPEN}(defn f [x] (ok x) (… x))`, 'or', 'ok'],
  [
    '(ns app.a (:use acme.sweet) (:require …)) (defn f [x] (context x))',
    '[app.shop :as context]',
    'app.shop',
  ],
  [`${OPEN}(defn f [x] …)`, 'x', '(roughly x)'],
  [`${OPEN}(defn f [x] (… x 1))`, 'max', 'fact'],
  ['(db/defview v [row] (prn row)) (defn f [x] (prn x (inc …)))', 'x', 'row', 'row seems to be unresolved'],
  ['(db/defview v [row] (prn row)) (defn f [x] (prn x (inc …)))', 'x', 'v'],
  ['…', '(defn old [] 1)', '(db/alias-var old inc)'],
  ['(defn f [] (… 1))', 'tags/h1', 'tags/heading', 'app.tags seems to have no heading'],
  ['(defn f [] …)', '1', '(tags/heading 1)'],
  ['(defmacro m [x] `(… ~x))', 'shop/total', 'shop/sum', 'the template names app.shop/sum'],
  ['(defmacro m [x] `(… ~x))', 'shop/total', 'store/total', 'unknown alias store'],
  ['(defmacro m [x] `(… ~x))', 'inc', 'increase', 'the template names app.a/increase'],
  ['(defmacro m [x] `(… ~x))', 'inc', 'shop/total'],
]);

writes('a name that is changed in one place alone is told', [
  ['(defn f [m] (… m))', ':currency', ':currancy', 'other code has currency and none has currancy'],
  ['(defn f [m] (… m))', ':currency', ':money'],
  ['(defn f [m] (… m))', 'db/row-count', 'db/row-count!'],
  ['(defn f [m] (prn …))', '(:lang m) (:lang m)', '(:langs m) (:langs m)'],
  ['(ns app.a (:require [acme.db :as db] […]))', 'acme.row-count', 'acme.Row-count'],
  ['(defn f [m] (assoc m … 1))', ':currency', ':money'],
  ['(defn f [m] (… m))', '.getPrice', '.getPrize', 'none has getPrize'],
  ['(defn f [m] (get m …))', '"unit-price"', '"unit_price"', 'none has unit_price'],
  ['(defn f [m] (… m))', 'db/row-count', 'db/rows-count', 'none has rows-count'],
  ['(defn f [m] (… m))', ':colour', ':color'],
  ['(defn f [m] (… m))', ':currency', ':lang'],
  ['(def d {:job 1}) (defn f [m] (get m …))', ':job', ':jobs', 'this file still has :job'],
  ['(def d {::mode 1}) (defn f [{… [mode]}] mode)', '::keys', ':keys', 'this file has :app.a/mode'],
  ['(def d {::mode 1 :mode 2}) (defn f [{… [mode]}] mode)', '::keys', ':keys'],
  ['(defn f [m id] (prn id) (assoc m :id …))', ':id', 'id'],
  ['(defn f [m] …)', 'm', '(:land m)'],
  ['(def d [:sorted :sorted]) (defn f [m] …)', 'm', '(:stored m)'],
  ['(def d [:sorted :sorted]) (defn f [m] …)', 'm', '(:sotred m)', 'did you mean sorted?'],
  ['(def d [:profiles :profiles]) (defn f [m] …)', 'm', '{:profilers m}'],
  ['(def d [:ident :ident]) (defn f [m] …)', 'm', '{:style/indent m}'],
  ['(def d {:job 1}) (defn f [k] (= k …))', ':job', '"job"'],
  ['(def d {:job 1}) (defn f [m] (… m))', ':job', ':work/job'],
  ['(def d [:stat :stat]) (defn f [m] …)', 'm', '{:state m}'],
  ['(def d [:content :content]) (defn f [context] …)', 'context', '{:context context}'],
  ['(def d [:span.db :span.db]) (defn f [m] …)', 'm', '[:span.b m]'],
  ['(def d ":bookmark/ :bookmark/") (defn f [m] …)', 'm', '[:bookmark m]'],
  ['(defn f [m] (get m …))', '"unit-price"', '"UNIT_PRICE"'],
  ['(def d [:div.row]) (defn f [m] [… m])', ':div.row', ':li.row'],
  ['(def d [:on-sync :on-sync]) (defn f [m] …)', 'm', '{:on-async m}'],
  ['(defn f [m] (… m 1))', '.setPrice', '.setPrise', 'other code has Price and none has Prise'],
  ['(defn f [m] (… m 1))', '.setPrise', '.setPrice'],
  ['(def d ::shop/cart) (defn f [m] …)', 'm', '(:shop/cart m)', 'did you mean ::shop/cart?'],
  ['(ns …)', 'app.a', 'app.b', 'require will not find app.b'],
  ['(ns …)', 'app.b', 'app.a'],
]);

writes('a function that a write puts in the place of a value is told', [
  ['(defn f [m v] (assoc m :class …))', 'v', 'val', 'no local is named val'],
  ['(defn f [id] {:path [:users …]})', 'id', 'name', 'no local is named name'],
  ['(defn f [m] (assoc m :key-fn …))', 'true', 'keyword'],
  ['(defn f [m] (assoc m :encode …))', 'str', 'name'],
  ['(defn f [m] (update m :class …))', 'str', 'name'],
]);
