import type { LintRule } from 'replwright/services';
import { callAt } from '../flow.js';

/** re-frame's two kinds of handlers are easily taken for each other. */
export const eventHandler: LintRule = {
  id: 'event-handler',
  callees: ['reg-event-db'],
  call({ id, args, code }) {
    const first =
      id === 're-frame.core/reg-event-db' && callAt(code, args.at(-1))?.bodies[0]?.params.forms[0];
    return first && /^\{(:keys \[db\]|\S+ :db)\}$/.test(first.text)
      ? {
          start: first.start,
          message: 'reg-event-db gives the db itself: take it whole, or use reg-event-fx',
        }
      : undefined;
  },
};
