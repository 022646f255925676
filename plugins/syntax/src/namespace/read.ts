import type { ImportedClass, NamespaceInfo, Requirement, SyntaxNode, Tree } from '../service.js';

export interface Branch {
  node: SyntaxNode;
  platform: string | undefined;
}

const CLAUSES = ['require', 'use', 'require-macros', 'use-macros'] as const;

const isSequence = (node: SyntaxNode) => node.kind === 'list' || node.kind === 'vector';

/** The forms without metadata or quotes, with every branch of a reader conditional in its place. */
export function spread(forms: readonly SyntaxNode[], platform?: string): Branch[] {
  return forms.flatMap(({ bare: node }) => {
    if (node.kind === 'quote') return spread(node.forms, platform);
    if (node.kind !== 'conditional' && node.kind !== 'conditional-splicing') return [{ node, platform }];
    const pairs = node.forms[0]?.forms ?? [];
    return pairs.flatMap((form, index) =>
      index % 2 === 0
        ? []
        : spread(node.kind === 'conditional' ? [form] : form.forms, pairs[index - 1]?.text),
    );
  });
}

function requirement(
  namespace: string,
  { node, platform }: Branch,
  clause: Requirement['clause'],
  options: Branch[],
): Requirement {
  const values = new Map<string, SyntaxNode[]>();
  let key = '';
  for (const { node: option } of options) {
    if (option.kind === 'keyword' && option.text !== ':all') key = option.text;
    else values.set(key, [...(values.get(key) ?? []), option]);
  }
  const under = (...keys: string[]) => keys.flatMap((name) => values.get(name) ?? []);
  const items = (...keys: string[]) =>
    under(...keys).flatMap((list) => spread(list.forms).map((b) => b.node));
  const pairs = items(':rename');
  const uses = clause.startsWith('use');
  return {
    namespace,
    node,
    clause,
    alias: under(':as', ':as-alias')[0]?.text,
    loads: uses || !values.has(':as-alias') || values.has(':as') || values.has(':refer'),
    refers: items(':refer', ':refer-macros', ':only'),
    refersAll:
      under(':refer').some((value) => value.text === ':all') || (uses && !under(':only', ':refer')[0]),
    excludes: items(':exclude'),
    renames: pairs.flatMap((to, index) => (index % 2 ? [{ from: pairs[index - 1] as SyntaxNode, to }] : [])),
    platform,
  };
}

export function libraries(spec: Branch, clause: Requirement['clause'], prefix = ''): Requirement[] {
  const [head, ...rest] = isSequence(spec.node) ? spread(spec.node.forms, spec.platform) : [spec];
  if (head?.node.kind !== 'symbol' && head?.node.kind !== 'string') return [];
  const name = prefix + (head.node.kind === 'string' ? head.node.text.slice(1, -1) : head.node.text);
  const firstOption = rest.findIndex(({ node }) => node.kind === 'keyword');
  // `[#?(:clj a :cljs b) :as x]` names one library for each platform; `[a b c]` is a prefix list.
  const others = firstOption < 0 ? rest : rest.slice(0, firstOption);
  const alternatives = others.every(
    ({ platform }) => platform !== head.platform && head.platform !== spec.platform,
  );
  if (!alternatives) return rest.flatMap((inner) => libraries(inner, clause, `${name}.`));
  // In `[#?@(:clj [a :refer] :cljs [b :refer-macros]) [f]]`, a name follows another platform's option.
  const shared = rest.findIndex(({ platform }) => platform === spec.platform);
  const opensBranch = ({ node, platform }: Branch, at: number) =>
    at < shared && node.kind === 'symbol' && platform !== (rest[at - 1] ?? head).platform;
  const names =
    head.platform === spec.platform
      ? others
      : rest.filter((one, at) => at < others.length || opensBranch(one, at));
  const options = rest.filter((one) => !names.includes(one));
  return [
    requirement(name, head, clause, options),
    ...names.map((other) => requirement(prefix + other.node.text, other, clause, options)),
  ];
}

/** What `(:require …)` in an `ns` form, or `(require …)` on its own, names. */
function clauseRequirements({ node, platform }: Branch): Requirement[] {
  const [first, ...specs] = isSequence(node) ? node.forms : [];
  // `(#?(:clj :require :cljs :require-macros) …)` names the same libraries under either word.
  const head = first?.kind === 'conditional' ? spread([first])[0]?.node : first;
  const word = head?.text.replace(/^:|^clojure\.core\//, '');
  if (head && word === 'refer-clojure') {
    return [requirement('clojure.core', { node: head, platform }, 'use', spread(specs, platform))];
  }
  const clause = CLAUSES.find((name) => name === word);
  if (!clause) return [];
  // Outside `ns`, only a quoted argument is a library's name.
  const named = head?.kind === 'keyword' ? specs : specs.filter((spec) => spec.kind !== 'symbol');
  return spread(named, platform).flatMap((spec) => libraries(spec, clause));
}

/** The classes of `java.util.Date`, or of `(java.util Date UUID)`. */
export function classesIn({ node, platform }: Branch): ImportedClass[] {
  if (node.kind === 'symbol') {
    const dot = node.text.lastIndexOf('.');
    return [
      { package: node.text.slice(0, Math.max(0, dot)), name: node.text.slice(dot + 1), node, platform },
    ];
  }
  const [head, ...names] = isSequence(node) ? spread(node.forms, platform) : [];
  return names
    .filter((name) => name.node.kind === 'symbol' && head?.node.kind === 'symbol')
    .map((name) => ({ ...name, package: head?.node.text ?? '', name: name.node.text }));
}

function clauseImports({ node, platform }: Branch): ImportedClass[] {
  const [head, ...specs] = isSequence(node) ? node.forms : [];
  return /^(:|clojure\.core\/)?import$/.test(head?.text ?? '')
    ? spread(specs, platform).flatMap(classesIn)
    : [];
}

/** Whether some platform reads both of two branches. */
export const overlap = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;

export function namespaceOf(tree: Tree): NamespaceInfo {
  const lists = spread(tree.forms.filter((form) => form.kind !== 'quote')).filter(
    (b) => b.node.kind === 'list',
  );
  const headed = (name: string) =>
    lists.filter(({ node }) => node.forms[0]?.text.replace(/^clojure\.core\//, '') === name);
  const declarations = headed('ns');
  const node = (declarations[0] ?? headed('in-ns')[0])?.node;
  const name = spread(node?.forms.slice(1, 2) ?? [])[0]?.node;
  const clauses = lists.flatMap((list) =>
    declarations.includes(list) ? spread(list.node.forms.slice(2), list.platform) : [list],
  );
  return {
    name: name?.kind === 'symbol' ? name.text : undefined,
    node,
    requirements: clauses.flatMap(clauseRequirements),
    imports: clauses.flatMap(clauseImports),
  };
}
