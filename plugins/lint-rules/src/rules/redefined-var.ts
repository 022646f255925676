import type { CheckedDefinition, CheckedForm, LintRule, Mistake } from 'replwright/services';

const UNCOUNTED = new Set(['declaration', 'presumed', 'constructor', 'export']);

const definesAnew = ({ definitions, part }: CheckedForm) =>
  definitions.every(({ makesVar, name }) => makesVar && part.vars.get(name)?.length === 1);

export const redefinedVar: LintRule = {
  id: 'redefined-var',
  file(file) {
    const { written } = file;
    if (written?.every(definesAnew)) return undefined;
    const labels =
      written && new Set(written.flatMap(({ definitions }) => definitions.map(({ label }) => label)));
    const reports: Mistake[] = [];
    const seen = new Map<string, CheckedDefinition[]>();
    for (const form of file.forms) {
      if (form.part.namespace.form?.start === form.start) seen.clear();
      for (const definition of form.definitions) {
        const { name, label, kind, unconditional, platform, start, definer } = definition;
        if (!unconditional || labels?.has(label) === false || UNCOUNTED.has(kind)) continue;
        // An event and a subscription may share a keyword.
        const key = kind === 'keyword' ? `${definer} ${label}` : label;
        const earlier = seen.get(key) ?? [];
        seen.set(key, [...earlier.slice(-4), definition]);
        // In ClojureScript, a macro and a function may share a name.
        const clashes = (other: CheckedDefinition) =>
          (other.platform === platform || !other.platform || !platform) &&
          (!file.runtimes.includes('cljs') || (other.kind === 'macro') === (kind === 'macro'));
        if (!earlier.some(clashes) || (kind === 'keyword' && !/^(\w+\/)?(reg-|def$)/.test(definer))) continue;
        // `(def f (memoize f))` builds on the first.
        if (kind === 'value' && form.references(name).some(({ role }) => role === 'code')) continue;
        reports.push({ start, message: `${label} is already defined above` });
      }
    }
    return reports;
  },
};
