import type { QueryOf, Snapshot } from '../db/snapshot.js';
import type { Steps } from '../pace.js';
import { required } from './requires.js';
import { exported } from './walk.js';

/**
 * Hands each of some files to `work` after those that it requires, so that each is walked once, and few are
 * held meanwhile. A file for which `asked` has an answer needs no walk.
 */
export function* inRequireOrder(
  snapshot: Snapshot,
  paths: readonly string[],
  asked: QueryOf<unknown>,
  work: (path: string) => Steps,
): Steps {
  const unseen = new Set(paths);
  const open: { path: string; before: string[] }[] = [];

  function* enter(path: string): Steps {
    if (!unseen.delete(path)) return;
    const needsWalk =
      paths.length > 1 && !path.endsWith('.edn') && snapshot.knownDigest(asked, path) === undefined;
    const sections = (needsWalk && (yield* snapshot.getting(exported, path, true))?.sections) || [];
    const before = sections
      .flatMap(({ namespace }) => namespace.requires)
      .flatMap(({ namespace, javascript }) => (javascript ? [] : required(snapshot, namespace, path)));
    open.push({ path, before });
  }

  for (const path of paths) {
    yield* enter(path);
    for (let last = open.at(-1); last; last = open.at(-1)) {
      const next = last.before.pop();
      if (next !== undefined) yield* enter(next);
      else {
        open.pop();
        yield* work(last.path);
        yield;
      }
    }
  }
}
