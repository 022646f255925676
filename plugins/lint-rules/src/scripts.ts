import { basename, dirname, extname } from 'node:path';
import type { CheckedFile, NamespacePart } from 'replwright/services';

/** What Babashka's scripts have without a require. */
export const BABASHKA_ALIASES =
  /^(str|set|edn|shell|io|json|async|csv|tools\.cli|bencode|deps|fs|curl|yaml|transit)$/;

export const isBabashkaScript = ({ path, text }: CheckedFile): boolean =>
  path.endsWith('.bb') || /^#!.*\bbb\b/.test(text);

export const isForBabashka = (file: CheckedFile): boolean =>
  isBabashkaScript(file) || (file.module?.builds.some(({ tool }) => tool === 'babashka') ?? false);

/** Whether code with no `ns` form stands alone, so that no other file gives it names. */
export function isScript({ namespace }: NamespacePart, file: CheckedFile): boolean {
  const { path, parts, forms } = file;
  if (namespace.form || parts.some((part) => part.namespace.form) || !/\.(clj[sc]?|bb)$/.test(path))
    return false;
  // Data and other tools' settings neither define nor require.
  if (
    namespace.requires.length === 0 &&
    forms.every(({ definitions }) => definitions.every(({ kind }) => kind === 'presumed'))
  )
    return false;
  const stem = basename(path, extname(path));
  const neighbours = [dirname(path), dirname(dirname(path))].flatMap((folder) =>
    file.inFolders(basename(folder)),
  );
  return !neighbours.some((other) => {
    const text = other === path ? '' : (file.textAt(other) ?? '');
    return text.includes('(load') && (text.includes(`${stem}"`) || text.includes(`${basename(path)}"`));
  });
}
