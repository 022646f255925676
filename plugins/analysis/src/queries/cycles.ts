import { digestOf } from '../db/query.js';
import { type QueryOf, query, type Snapshot } from '../db/snapshot.js';
import { bundledVars, type Runtime } from '../tables/runtime.js';
import { FEATURES, overlap } from '../walk/platforms.js';
import { sourceAt } from './files.js';
import { requiredInProject } from './requires.js';

/** The project's file that a runtime loads for a namespace, unless there is a doubt which. */
function fileFor(snapshot: Snapshot, namespace: string, from: string, runtime: Runtime): string[] {
  const paths = bundledVars(namespace, runtime) ? [] : requiredInProject(snapshot, namespace, from);
  const own = paths.filter((path) => path.endsWith(`.${runtime}`));
  const found = own.length > 0 ? own : paths.filter((path) => path.endsWith('.cljc'));
  return found.length === 1 && found[0] !== from ? found : [];
}

/** By a path: a line for each library that its `ns` form loads, with the runtime first. The rest of the file is not parsed. */
const loadedNames = query<string>({
  name: 'loadedNames',
  compute(snapshot, path) {
    const { syntax } = snapshot.inputs;
    const text = sourceAt(snapshot, path)?.text ?? '';
    const end = text.indexOf('\n(', text.search(/^\(ns\s/m));
    const tree = syntax.parse(end < 0 ? text : text.slice(0, end));
    return (tree.problems.length > 0 ? [] : syntax.namespace(tree).requirements)
      .filter(({ loads, clause, node }) => loads && !clause.endsWith('macros') && node.kind === 'symbol')
      .flatMap(({ namespace, platform }) =>
        Object.entries(FEATURES)
          .filter(([, feature]) => platform !== ':default' && overlap(platform, feature))
          .map(([runtime]) => `${runtime} ${namespace}`),
      )
      .join('\n');
  },
  digest: digestOf,
});

function loadedBy(snapshot: Snapshot, path: string, runtime: Runtime): [namespace: string, path: string][] {
  return snapshot
    .get(loadedNames, path)
    .split('\n')
    .filter((entry) => entry.startsWith(`${runtime} `))
    .map((entry) => entry.slice(runtime.length + 1))
    .flatMap((namespace) =>
      fileFor(snapshot, namespace, path, runtime).map((file): [string, string] => [namespace, file]),
    );
}

/** By a runtime, a NUL and a path: whether all that the file loads comes to an end. It spares most files a search. */
const isAcyclic: QueryOf<boolean> = query({
  name: 'isAcyclic',
  compute(snapshot, key) {
    const [runtime, path] = key.split('\0') as [Runtime, string];
    return loadedBy(snapshot, path, runtime).every(([, next]) =>
      snapshot.unlessCyclic(isAcyclic, `${runtime}\0${next}`),
    );
  },
  digest: String,
});

/** The shortest chain of namespaces by which one that a file requires loads that file again. */
export function cycleThrough(
  snapshot: Snapshot,
  namespace: string,
  from: string,
  runtime: Runtime,
): string[] | undefined {
  const chains = new Map(fileFor(snapshot, namespace, from, runtime).map((path) => [path, [namespace]]));
  for (const [path, chain] of chains) {
    if (path === from) return chain;
    if (snapshot.unlessCyclic(isAcyclic, `${runtime}\0${path}`)) continue;
    for (const [name, next] of loadedBy(snapshot, path, runtime))
      if (!chains.has(next)) chains.set(next, [...chain, name]);
  }
  return undefined;
}
