import type { NameId } from 'replwright/services';
import type { Plan } from './plan.js';

export async function notDefined(plan: Plan, symbol: string): Promise<Error> {
  const near = (await plan.project.suggest(symbol)).join(' or ');
  const hint = near ? `Did you mean ${near}?` : 'Look for it with find_symbol.';
  const local = /[/.:]/.test(symbol)
    ? ''
    : ' To rename a local, use clojure_edit_replace_sexp with form_identifier.';
  return plan.notFound(`the project does not define ${symbol}. ${hint}${local}`);
}

/** The one thing that a caller means, who may leave out the namespace or use an alias. */
export async function subjectOf(plan: Plan, written: string): Promise<NameId> {
  const symbol = written.trim().replace(/^#?'/, '');
  const [id, ...others] = await plan.project.identify(symbol);
  if (!id) throw await notDefined(plan, symbol);
  if (others.length > 0)
    throw plan.refusal(`${symbol} is ambiguous. Give one of: ${[id, ...others].join(', ')}.`);
  return id;
}
