import type { NameId } from 'replwright/services';
import { nodesAt } from './nodes.js';
import { type FileSplice, type Plan, replacing, type Spot } from './plan.js';

const LINK = /(?<=\[\[)[^\s[\]"]+(?=\]\])/g;

/** Rewrites the `[[links]]` in docstrings that hold a word. `respell` gives the new text of one, or nothing. */
export async function linkSplices(
  plan: Plan,
  word: string,
  respell: (written: string, targets: NameId[], spot: Spot) => string | undefined,
): Promise<FileSplice[]> {
  const files = await plan.project.files(['[[', word], (text) =>
    text.match(LINK)?.some((link) => link.includes(word)),
  );
  return plan.flatMap(
    files.filter(({ problem, utf8 }) => utf8 && !problem),
    (file) =>
      [...file.text.matchAll(LINK)].flatMap(({ 0: written, index: start }) => {
        if (!written.includes(word)) return [];
        const inDoc = [
          ...file.definitions.map(({ doc }) => doc),
          ...file.namespaces.map(({ form }) => form),
        ].some((range) => range && range.start < start && start < range.end);
        const text =
          inDoc && nodesAt(plan.tree(file.path), start)[0]?.kind === 'string'
            ? respell(written, file.resolve(written), { path: file.path, start })
            : undefined;
        return text ? replacing(file.path, { start, end: start + written.length }, text) : [];
      }),
  );
}
