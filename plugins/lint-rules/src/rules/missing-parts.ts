import type { LintRule } from 'replwright/services';
import { among, clauseOf } from '../flow.js';

const guarding = among('when when-not when-let when-some doseq locking');
const attempting = among('try');
const looping = among('loop');

export const missingBodyInWhen: LintRule = {
  id: 'missing-body-in-when',
  callees: guarding.names,
  call(call, { written, syntax, tree }) {
    const name = call.args.length === 1 && guarding(call);
    // A write is told of the same slip as a wrong indentation.
    if (name && written && syntax.misindented(tree, call.code.node).length > 0) return undefined;
    // The body may be commented out, or be for another platform.
    return name && call.node.children.length === 2
      ? { start: call.node.start, message: `this ${name} has no body: does it close too early?` }
      : undefined;
  },
};

export const missingClauseInTry: LintRule = {
  id: 'missing-clause-in-try',
  callees: attempting.names,
  call: (call) =>
    attempting(call) &&
    !call.args.some((arg) => clauseOf(call.code, arg)) &&
    !/catch|finally/.test(call.node.text)
      ? { start: call.node.start, message: 'this try has no catch or finally: does it close too early?' }
      : undefined,
};

export const loopWithoutRecur: LintRule = {
  id: 'loop-without-recur',
  callees: ['loop', 'go-loop'],
  call(call) {
    const { node, head, code } = call;
    const isLoop =
      looping(call) || (head.text.endsWith('go-loop') && call.sure && call.bindingVectors.length > 0);
    if (!isLoop || node.text.includes('recur')) return undefined;
    // A macro in its tail may hold the recur.
    return code.calls.some(
      ({ placement, parent }) =>
        placement === 'operand' &&
        parent?.placement === 'tail' &&
        parent.node.start > node.start &&
        parent.node.end < node.end,
    )
      ? undefined
      : { start: node.start, message: `this ${head.text} has no recur, so it runs once` };
  },
};
