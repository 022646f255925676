import { isOnly } from 'replwright/plugin';
import type { SyntaxNode } from 'replwright/services';
import type { Need, Overload, ValueType } from './types.js';
import { type Known, NIL, ofKinds, union, unionOf, withoutNil } from './values.js';

/** What the results of calls are worked out from. */
export interface Asker {
  typeOf(node: SyntaxNode | undefined): Known;
  /** The id of a keyword that is written out. */
  keyOf(node: SyntaxNode | undefined): string | undefined;
}

/** Gives what is known beyond the table's result, if anything. */
type Result = (args: readonly SyntaxNode[], ask: Asker) => Known;

const INTEGER = ofKinds(['integer']);
const NUMBER = ofKinds(['integer', 'fraction']);
const mapOf = (keys: ValueType['keys']) => ofKinds(['map'], { keys });

export function keysIn(forms: readonly SyntaxNode[], ask: Asker): ValueType['keys'] {
  const keys: Record<string, ValueType | null> = {};
  for (let index = 0; index < forms.length; index += 2) {
    const key = ask.keyOf(forms[index]);
    if (!key) return undefined;
    keys[key] = ask.typeOf(forms[index + 1]) ?? null;
  }
  return keys;
}

export const valueAt = (map: Known, key: string | undefined): Known => {
  const value = (key && map?.keys?.[key]) || undefined;
  return map?.kinds.includes('nil') ? union(value, NIL) : value;
};

/** The same collection with other contents. A record stays what it is. */
const refilled = (type: Known, keys?: ValueType['keys']): Known =>
  type && isOnly(type, 'map', 'vector', 'set', 'object')
    ? ofKinds(type.kinds, { class: type.class, keys })
    : undefined;

function withKeys(map: Known, added: ValueType['keys']): Known {
  const isMap = added && Object.keys(added).length > 0;
  const keys = added && isOnly(map, 'map') && map?.keys ? { ...map.keys, ...added } : undefined;
  return refilled(map, keys) ?? (isMap ? mapOf(undefined) : undefined);
}

const changing =
  (keyIn: (node: SyntaxNode) => SyntaxNode | undefined): Result =>
  ([map, place], ask) => {
    const key = place && ask.keyOf(keyIn(place));
    return withKeys(ask.typeOf(map), key ? { [key]: null } : undefined);
  };

const arithmetic: Result = (args, ask) =>
  args.every((arg) => isOnly(ask.typeOf(arg), 'integer')) ? INTEGER : undefined;

const element: Result = ([coll], ask) => union(ask.typeOf(coll)?.element, NIL);

const holding =
  (kind: 'atom' | 'volatile' | 'ref' | 'agent' | 'delay' | 'future'): Result =>
  (args, ask) =>
    ofKinds([kind], { initial: ask.typeOf(kind === 'delay' || kind === 'future' ? args.at(-1) : args[0]) });

export const contentOf = (reference: Known): Known =>
  isOnly(reference, 'delay', 'future') ? reference?.initial : undefined;

/** A function that is made of another. */
function reshaped(callee: Known, change: (arity: Overload) => Overload[]): Known {
  const arities = callee?.arities?.flatMap(change);
  return arities?.length ? ofKinds(['function'], { arities }) : undefined;
}

const uncalled = (need: Need | undefined) => need && { ...need, calledWith: undefined };

const ROWS: Record<string, Result> = {
  '+ - * inc dec quot rem mod abs': arithmetic,
  // ClojureScript compares strings too.
  'max min': (args, ask) =>
    args.some((arg) => isOnly(ask.typeOf(arg), ...NUMBER.kinds))
      ? (arithmetic(args, ask) ?? NUMBER)
      : undefined,
  'first second last peek': element,
  nth: (args, ask) => (args.length === 2 ? element(args, ask) : undefined),
  'identity with-meta vary-meta': ([value], ask) => ask.typeOf(value),
  'not-empty': ([coll], ask) => union(ask.typeOf(coll), NIL),
  doall: (args, ask) => {
    const type = ask.typeOf(args.at(-1));
    return type && { ...type, lazy: undefined };
  },
  'conj into': ([coll], ask) => {
    const type = ask.typeOf(coll);
    return isOnly(type, 'list', 'seq') ? ofKinds(['seq', 'list']) : refilled(type);
  },
  keyword: ([name], ask) => (isOnly(ask.typeOf(name), 'string', 'symbol') ? ofKinds(['keyword']) : undefined),
  get: ([map, key, fallback], ask) => (fallback ? undefined : valueAt(ask.typeOf(map), ask.keyOf(key))),
  'hash-map array-map': (args, ask) => mapOf(keysIn(args, ask)),
  assoc: ([map, ...pairs], ask) => withKeys(ask.typeOf(map), keysIn(pairs, ask)),
  update: changing((key) => key),
  'assoc-in update-in': changing(({ kind, forms }) => (kind === 'vector' ? forms[0] : undefined)),
  dissoc: ([map, ...gone], ask) => {
    const [type, ids] = [ask.typeOf(map), gone.map((key) => ask.keyOf(key))];
    if (!type || !isOnly(type, 'map')) return undefined;
    const kept = Object.entries(type.keys ?? {}).filter(([key]) => !ids.includes(key));
    return mapOf(type.keys && ids.every(Boolean) ? Object.fromEntries(kept) : undefined);
  },
  merge: (maps, ask) => {
    const types = maps.map((map) => ask.typeOf(map));
    if (!isOnly(types[0], 'map')) return undefined;
    const isClosed = types.every((type) => isOnly(type, 'map', 'nil') && type?.keys);
    const keys = types.flatMap((type) => Object.keys(type?.keys ?? {}).map((key) => [key, null]));
    return refilled(types[0], isClosed ? Object.fromEntries(keys) : undefined);
  },
  'select-keys': ([, wanted], ask) => {
    const ids = wanted?.kind === 'vector' ? wanted.forms.map((key) => ask.keyOf(key)) : [undefined];
    return mapOf(ids.every(Boolean) ? Object.fromEntries(ids.map((id) => [id, null])) : undefined);
  },
  'map mapv': (args, ask) => {
    const results = args.length > 1 ? ask.typeOf(args[0])?.arities : undefined;
    return (
      results && {
        kinds: [],
        element: unionOf(results, ({ result }) => result && { ...result, element: undefined }),
      }
    );
  },
  some: ([test], ask) => {
    const arities = ask.typeOf(test)?.arities;
    return (
      arities &&
      union(
        unionOf(arities, ({ result }) => result),
        NIL,
      )
    );
  },
  partial: ([callee, ...given], ask) =>
    reshaped(ask.typeOf(callee), ({ required, variadic, needs }) =>
      variadic || required >= given.length
        ? [
            {
              required: Math.max(0, required - given.length),
              variadic,
              needs: needs?.slice(given.length).map(uncalled),
            },
          ]
        : [],
    ),
  'complement memoize comp': (args, ask) =>
    reshaped(ask.typeOf(args.at(-1)), ({ required, variadic, needs }) => [
      { required, variadic, needs: needs?.map(uncalled) },
    ]),
  deref: (args, ask) => (args.length === 1 ? contentOf(withoutNil(ask.typeOf(args[0]))) : undefined),
  atom: holding('atom'),
  'volatile!': holding('volatile'),
  ref: holding('ref'),
  agent: holding('agent'),
  delay: holding('delay'),
  future: holding('future'),
};

/** The results of clojure.core that depend on the arguments. One of no kinds only adds an element to the table's. */
export const RESULTS = new Map<string, Result>([
  ...Object.entries(ROWS).flatMap(([names, result]) =>
    names.split(' ').map((name) => [`clojure.core/${name}`, result] as const),
  ),
  ['reagent.core/atom', holding('atom')],
]);
