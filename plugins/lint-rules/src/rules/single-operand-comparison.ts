import type { LintRule } from 'replwright/services';
import { among } from '../flow.js';

const comparison = among('= == not= < > <= >=');

export const singleOperandComparison: LintRule = {
  id: 'single-operand-comparison',
  callees: comparison.names,
  call(call) {
    const name = call.args.length === 1 && comparison(call);
    if (!name) return undefined;
    const message = `${name} with one argument is always ${name !== 'not='}: give it what to compare with`;
    return { start: call.node.start, message };
  },
};
