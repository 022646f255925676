import type { LintRule } from 'replwright/services';
import { among } from '../flow.js';

const comparison = among('= == not= < > <= >= and or');

export const singleOperandComparison: LintRule = {
  id: 'single-operand-comparison',
  callees: comparison.names,
  call(call, { written }) {
    const name = call.args.length === 1 && comparison(call);
    if (!name) return undefined;
    // Working code has these where an operand was dropped or is for another platform.
    if (name === 'and' || name === 'or')
      return written && call.node.children.length === 2 && !call.threaded
        ? {
            start: call.node.start,
            message: `this ${name} has one operand: does it close too early?`,
            key: '',
          }
        : undefined;
    const message = `${name} with one argument is always ${name !== 'not='}: give it what to compare with`;
    return { start: call.node.start, message };
  },
};
