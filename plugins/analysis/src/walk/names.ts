export const CORE = 'clojure.core';

export const SPECIAL_FORMS: ReadonlySet<string> = new Set(
  `def if do quote var recur throw try new set! . let* loop* fn* letfn* monitor-enter monitor-exit
case* deftype* defrecord* reify* import* js* ns*`.split(/\s/),
);

/** Whether the compiler takes a bare symbol as its own word, so that a syntax quote leaves it bare. */
export const isReserved = (name: string): boolean =>
  SPECIAL_FORMS.has(name) || name === '&' || name === 'catch' || name === 'finally';

/** A symbol's qualifier and name. */
export function split(symbol: string): [string | undefined, string] {
  const slash = symbol.indexOf('/');
  return slash > 0 ? [symbol.slice(0, slash), symbol.slice(slash + 1)] : [undefined, symbol];
}

/** Whether a name, with or without a package, is spelt as that of a class. */
export const isClassName = (name: string): boolean => /(^|\.)\p{Lu}[^.]*$/u.test(name);

/** Whether a qualifier names a class of the host, as in `Math/abs`, or the host itself. */
export const isHost = (qualifier: string): boolean =>
  isClassName(qualifier) || /^(js|goog|python|dart)$|^goog\./.test(qualifier);

/** A namespace or a method as the host spells it. */
export const munged = (name: string): string => (name.includes('-') ? name.replaceAll('-', '_') : name);

export const demunged = (name: string): string => name.replaceAll('_', '-');
