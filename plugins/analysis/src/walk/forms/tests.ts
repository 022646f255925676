import { splitSymbol } from 'replwright/plugin';
import type { SyntaxNode } from 'replwright/services';
import { define } from '../definitions.js';
import { opaqueCall } from '../opaque.js';
import type { Handler } from '../walker.js';
import { bindPattern } from './patterns.js';

export const deftest: Handler = (walker, call) => {
  const [name, ...body] = call.args;
  define(walker, name, call, { kind: 'test' });
  walker.nested(() => walker.recurringTo(undefined, () => walker.visitAll(body, 'tail')));
};

/** Libraries teach `is` words of their own, such as `thrown?` and `match?`, which need not resolve. */
export const is: Handler = (walker, { head, args: [assertion, ...rest] }) => {
  const [word, ...args]: readonly (SyntaxNode | undefined)[] =
    assertion?.kind === 'list' ? walker.forms(assertion) : [];
  const unknown =
    word?.kind === 'symbol' && !splitSymbol(word.text)[0] && walker.meaning(word.text) === 'unknown';
  if (!unknown || !head) walker.visit(assertion);
  else {
    // A call that is expected to throw may be wrong on purpose.
    const throws = /^thrown(-with-msg)?\?$/.test(word.text);
    if (throws) walker.visit(args.shift());
    walker.within({ call: opaqueCall(head, false) }, () => {
      for (const form of throws ? args : [assertion]) walker.visit(form, 'operand');
    });
  }
  walker.visitAll(rest);
};

/** The names are in scope only in the template. The values are pasted into it, so they need not be code. */
export const are: Handler = (walker, call) => {
  const [names, template, ...values] = call.args;
  const opaque = call.head && opaqueCall(call.head, true);
  walker.within({ call: opaque }, () => {
    walker.scoped(call.form, () => {
      bindPattern(walker, names);
      is(walker, { ...call, args: template ? [template] : [] });
    });
    const isQuoted = ({ text }: SyntaxNode) =>
      [`'${text})`, `'${text} `, `(quote ${text})`].some((quoted) => template?.text.includes(quoted));
    const unchecked = walker.record.around.unchecked || (names?.forms.some(isQuoted) ?? false);
    walker.within({ unchecked }, () => walker.visitAll(values, 'operand'));
  });
};
