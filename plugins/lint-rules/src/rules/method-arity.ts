import { accepts } from 'replwright/plugin';
import type { Arity, LintRule, SyntaxNode } from 'replwright/services';
import { describeArities } from '../arities.js';
import { among } from '../flow.js';

type Counts = Pick<Arity, 'required' | 'variadic'>;

const method = among('defmethod');
const MOST_SIBLINGS = 6;

function countsOf(params: SyntaxNode | undefined): Counts | undefined {
  if (params?.kind !== 'vector' || params.text.includes('#?')) return undefined;
  const rest = params.forms.findIndex(({ text }) => text === '&');
  return { required: rest < 0 ? params.forms.length : rest, variadic: rest >= 0 };
}

/** Whether a method names a parameter that the dispatch function has further on. */
const isShifted = (own: SyntaxNode, dispatch: SyntaxNode | undefined) =>
  own.forms.some(
    ({ text }, at) => text !== '_' && (dispatch?.forms.findIndex((one) => one.text === text) ?? -1) > at,
  );

export const methodArity: LintRule = {
  id: 'method-arity',
  callees: method.names,
  call(call, file) {
    const [body, other] = call.bodies;
    const name = body && !other && method(call) && call.args[0]?.text;
    const multi = name ? file.formAt(call.node.start)?.part.vars.get(name)?.at(-1) : undefined;
    if (!body || body.variadic || multi?.kind !== 'multimethod') return undefined;
    const dispatch = file.formAt(multi.start)?.node.forms.find(({ forms }) => forms[0]?.text === 'fn');
    const params = dispatch?.forms.slice(1, 3).find(({ kind }) => kind === 'vector');
    const dispatched = countsOf(params);
    const told = (who: string, counts: Counts) => ({
      start: body.params.start,
      message: `this method takes ${describeArities([body])}, but ${who} ${describeArities([counts])}`,
    });
    // A JavaScript function ignores the arguments that it does not name.
    const isLax =
      !call.runtimes.includes('clj') &&
      (body.required > (dispatched?.required ?? 0) || !isShifted(body.params, params));
    if (dispatched && !isLax && !accepts([dispatched], body.required))
      return told(`the dispatch function of ${name} takes`, dispatched);
    if (dispatched && !isLax && !dispatched.variadic) return undefined;
    const siblings = file.forms
      .filter(
        ({ start, definitions: [one] }) =>
          one?.kind === 'implementation' && one.id === multi.id && start !== call.node.start,
      )
      .slice(0, MOST_SIBLINGS)
      .map(({ node }) => countsOf(node.forms[3]));
    const [usual] = siblings;
    const agree =
      siblings.length > 2 &&
      siblings.every((one) => one?.variadic === false && one.required === usual?.required);
    // Only the default has to take whatever the others do.
    return usual && agree && usual.required !== body.required && call.args[1]?.text === ':default'
      ? told('the others take', usual)
      : undefined;
  },
};
