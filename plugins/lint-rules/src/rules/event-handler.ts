import type { LintRule, Mistake, SyntaxNode } from 'replwright/services';
import { callAt, formsIn } from '../flow.js';

const isEffectTooLong = ({ kind, forms }: SyntaxNode) =>
  kind === 'vector' &&
  forms[0]?.kind === 'keyword' &&
  forms.length > 2 &&
  forms.every((one) => !one.text.includes('#?'));

/** re-frame's two kinds of handlers are easily taken for each other. */
export const eventHandler: LintRule = {
  id: 'event-handler',
  callees: ['reg-event-db', 'reg-event-fx'],
  call({ id, args, code }): Mistake[] | undefined {
    const [, kind] = /^re-frame\.core\/reg-event-(db|fx)$/.exec(id ?? '') ?? [];
    const [body] = (kind && callAt(code, args.at(-1))?.bodies) || [];
    const first = body?.params.forms[0];
    if (!body || !first) return undefined;
    if (kind === 'db')
      return /^\{(:keys \[db\]|\S+ :db)\}$/.test(first.text)
        ? [
            {
              start: first.start,
              message: 'reg-event-db gives the db itself: take it whole, or use reg-event-fx',
            },
          ]
        : undefined;
    return body.forms
      .flatMap((form) => [...formsIn(code, form)])
      .flatMap(({ kind, forms }) =>
        kind === 'map' ? forms.filter((_, at) => forms[at - 1]?.text === ':fx') : [],
      )
      .flatMap(({ kind, forms }) => (kind === 'vector' ? forms.filter(isEffectTooLong) : []))
      .map(({ start }) => ({ start, message: 'an effect has one value: give each a vector of its own' }));
  },
};
