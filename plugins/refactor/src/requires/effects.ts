import { dirname, extname, join } from 'node:path';
import type { FileAnalysis, Range, RequiredLibrary, SyntaxNode } from 'replwright/services';
import { holds, split } from '../names.js';
import type { Plan } from '../plan.js';
import { loadedBy, requiresOf } from './graph.js';

/** The top-level forms that change nothing outside their own namespace. */
const INERT = new Set('ns in-ns comment declare set! require use import alias assert'.split(' '));
/** What comes with Clojure is required for its names. The specs of its core are the exception. */
const STANDARD = /^(clojure|cljs)\.(?!.*\bspecs\b)/;

/** Whether a form that defines a var changes something else too, as `(defonce done (register! …))` does. */
export const actsInside = (file: FileAnalysis, form: Range): boolean =>
  file.effects().some(({ start }) => holds(form, start));

export function hasEffect(file: FileAnalysis, form: SyntaxNode): boolean {
  const { kind, forms } = form.bare;
  if (kind === 'conditional') return (forms[0]?.forms ?? []).some((branch) => hasEffect(file, branch));
  const head = forms[0]?.text ?? '';
  if (kind !== 'list' || INERT.has(split(head)[1])) return false;
  if (head === 'do') return forms.some((inner) => hasEffect(file, inner));
  if (head === 'alter-meta!' && /^#'[^/]+$/.test(forms[1]?.text ?? '')) return false;
  const defined = file.definitions.filter(({ start }) => holds(form, start));
  if (defined.some(({ kind }) => kind === 'presumed' || kind === 'test' || kind === 'keyword')) return true;
  if (defined.some(({ makesVar }) => makesVar)) return actsInside(file, form);
  // To extend its own protocol or multimethod concerns only those who use that.
  const extended = file
    .references()
    .filter(({ role, start }) => role === 'implementation' && holds(form, start));
  return (
    extended.length === 0 ||
    extended.some(({ targets, namespace }) => split(targets[0] ?? '')[0] !== namespace)
  );
}

/** Whether loading a file does more than define its vars: a `defmethod`, a spec, an event handler, any call. */
export function actsOnLoad(plan: Plan, file: FileAnalysis): boolean {
  return plan.syntax.parse(file.text).forms.some((form) => hasEffect(file, form));
}

/** The libspecs that bring no name in, and so are there for what loading them does. */
export const bareRequiresOf = (file: FileAnalysis): RequiredLibrary[] =>
  requiresOf(file).filter(
    ({ namespace, loads, alias, refers, refersAll, macros }) =>
      loads && !alias && refers.size === 0 && !refersAll && !macros && !STANDARD.test(namespace),
  );

/** Why a libspec may be there for its effect, if it may. */
export function effectOf(plan: Plan, file: FileAnalysis, dependency: RequiredLibrary): string | undefined {
  const { namespace, loads, macros, javascript } = dependency;
  if (!loads) return undefined;
  let sources = loadedBy(plan, file, dependency);
  if (sources.length === 0) {
    if (STANDARD.test(namespace)) return undefined;
    const platform =
      !macros && (extname(file.path) === '.cljs' || dependency.platform === ':cljs') ? 'cljs' : 'clj';
    const found = javascript ? undefined : plan.analysis.libraries.source(file.path, namespace, platform);
    if (!found) return 'its source is not at hand, so what loading it does is unknown';
    const path = join(dirname(file.path), found.entry);
    sources = [plan.file(path, plan.project.with([{ path, text: found.text }]))];
  }
  return sources.some((source) => actsOnLoad(plan, source)) ? 'loading it has effects' : undefined;
}
