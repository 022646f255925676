import { extname, sep } from 'node:path';
import { namespacePath } from 'replwright/plugin';
import type { LintRule } from 'replwright/services';

/** A script may stand anywhere, so only a file in a source folder, or one that had the right name, is told. */
export const namespaceName: LintRule = {
  id: 'namespace-name-mismatch',
  onlyWhenWritten: true,
  form({ part: { namespace }, start }, { path, parts, module, replaced = '' }) {
    const { name, declared, form } = namespace;
    if (!declared || form?.start !== start || parts.length > 1 || !name.includes('.')) return undefined;
    const stem = path.slice(0, -extname(path).length).replaceAll(sep, '/').replaceAll('-', '_');
    const fits = (one: string) => stem.endsWith(`/${namespacePath(one)}`);
    const isRenamed = replaced.match(/[\w-]+\.[\w.-]+/g)?.some(fits);
    if (fits(name) || !(isRenamed || module?.sourceFolders.some((folder) => path.startsWith(folder + sep))))
      return undefined;
    return {
      start: namespace.start,
      message: `require will not find ${name} in this file: name it after its path, or move it to ${namespacePath(name)}${extname(path)}`,
    };
  },
};
