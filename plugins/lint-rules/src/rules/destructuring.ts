import { KEY_LIST, pairsOf, splitSymbol } from 'replwright/plugin';
import type { Call, LintRule, Mistake, SyntaxNode } from 'replwright/services';
import { error, excerpt, formOf } from '../forms.js';

const OPTION = /^:(as|or|select|defaults|all|missing)$/;

function* inMap(call: Call, map: SyntaxNode): Generator<Mistake> {
  for (const [key, value] of pairsOf(call.code.forms(map))) {
    if (key.kind !== 'keyword') yield* inPattern(call, key);
    else if (key.text === ':as' && value) yield* inPattern(call, value);
    else if (KEY_LIST.test(key.text)) {
      if (value?.forms.length === 0 && value.kind !== 'vector')
        yield error(key, `${key.text} needs a vector of names`);
    } else if (!OPTION.test(key.text))
      yield error(key, `${key.text} binds nothing: write {name ${key.text}}, or use :keys, :as or :or`);
  }
}

function* inVector(call: Call, vector: SyntaxNode): Generator<Mistake> {
  // Schema's `:- Type` is passed over.
  const forms = call.code
    .forms(vector)
    .filter(({ text }, index, all) => text !== ':-' && all[index - 1]?.text !== ':-');
  for (const [index, form] of forms.entries()) {
    const after = forms[index + 2];
    if (form.text === '&' && (!forms[index + 1] || (after && after.text !== ':as')))
      yield error(form, '& needs exactly one name after it');
    else if (form.text !== ':as') yield* inPattern(call, form);
  }
}

function* inPattern(call: Call, pattern: SyntaxNode): Generator<Mistake> {
  const node = pattern.bare;
  const { kind, text, forms } = node;
  if (kind === 'vector') yield* inVector(call, node);
  else if (kind === 'map' || kind === 'namespaced-map')
    yield* inMap(call, (kind !== 'map' && forms[0]) || node);
  else if (
    kind === 'symbol' ? splitSymbol(text)[0] && !text.startsWith('_/') : !/^(unquote|conditional)/.test(kind)
  )
    yield error(
      node,
      `${call.head.text} cannot bind ${excerpt(node)}: it takes a plain name, a vector or a map`,
    );
}

/** One mistake tends to put the forms after it out of step, so only the first is told. */
export const destructuring: LintRule = {
  id: 'syntax',
  call(call) {
    const { patterns, bindingVectors } = call;
    if (patterns.length === 0 || !formOf(call) || bindingVectors.some(({ forms }) => forms.length % 2 === 1))
      return undefined;
    // A macro may give `let` clauses of its own, as `for` has.
    if (call.macros.length > 0 && patterns.some(({ node }) => node.kind === 'keyword')) return undefined;
    for (const { node } of patterns) for (const mistake of inPattern(call, node)) return mistake;
    return undefined;
  },
};
