import type { LintRule } from 'replwright/services';
import { isEffect } from '../effects.js';
import { callAt, isPlain } from '../flow.js';

export const extraParentheses: LintRule = {
  id: 'extra-parentheses',
  call(call) {
    const { head, args, node, threaded } = call;
    if (head.kind !== 'list' || threaded || !isPlain(call) || args.some(({ kind }) => kind !== 'list'))
      return undefined;
    const inner = head.forms[0]?.kind === 'symbol' ? head.forms[0].text : '';
    const isStatement = (name = '') => isEffect(name) && name !== 'require';
    // In `#((f %))`, the `#(` is itself the call.
    const isDoubled =
      node.kind === 'fn' &&
      args.length === 0 &&
      /%/.test(head.text) &&
      /^[a-z]/.test(inner) &&
      // A local may well be a map of functions.
      !(callAt(call.code, head)?.callee.kind === 'local' && head.forms.length === 2) &&
      !/^(get|nth|first|second|last|peek|val$|force|resolve|partial|comp|fn|if|or|deref|aget)/.test(inner);
    const areStatements =
      isStatement(inner) ||
      (inner.startsWith('.') && args.length > 0 && args.every((arg) => isStatement(arg.forms[0]?.text)));
    if (!isDoubled && !areStatements) return undefined;
    const cure = args.length > 0 ? 'put do before these forms' : 'drop one pair of parentheses';
    return { start: head.start, message: `this calls the result of ${inner} as a function: ${cure}` };
  },
};
