import type { CheckedFile, LintRule } from 'replwright/services';
import { timesWritten } from '../written.js';

/** Tests reach a private var through its var. */
const VAR = /#'[^\s()[\]{}]+/;

function lostUses(name: string, file: CheckedFile): boolean {
  const { before, after } = timesWritten(name, file);
  return before > after;
}

/** A write that drops the last use of something may have put the wrong name in its place. */
export const unusedPrivateVar: LintRule = {
  id: 'unused-private-var',
  onlyWhenWritten: true,
  file: (file) =>
    file.forms
      .filter(({ definitions }) => definitions[0]?.private)
      .flatMap(({ definitions: [one, other], start, end, part }) => {
        if (!one || other || !one.makesVar || !lostUses(one.name, file)) return [];
        const { name, id } = one;
        const isUsed = file.references(name).some((use) => use.start < start || use.start >= end);
        if (isUsed || file.wasAdded(id) || !part.namespace.declared || part.namespace.loads.length > 0)
          return [];
        if ([...file.matches(VAR, 'project').keys()].some((text) => text.endsWith(`/${name}`))) return [];
        return {
          start: one.start,
          message: `this write took away the last use of ${name}: call it, or delete it`,
          subjects: [id],
        };
      }),
};

export const unusedReferredVar: LintRule = {
  id: 'unused-referred-var',
  onlyWhenWritten: true,
  file: (file) =>
    file.parts
      .flatMap(({ namespace }) => namespace.requires)
      .flatMap(({ namespace, refers, start }) =>
        [...refers].flatMap(([name, original]) => {
          const [use, other] =
            name === original && lostUses(name, file)
              ? file.references(name).filter(({ role }) => !role.endsWith('keyword'))
              : [];
          if (use?.role !== 'refer' || other || file.unusedRequires().some((one) => one.start === start))
            return [];
          return {
            start: use.start,
            message: `this write took away the last use of ${name}: use it, or drop it from the require`,
            subjects: [`${namespace}/${name}`],
          };
        }),
      ),
};
