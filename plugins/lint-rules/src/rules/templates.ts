import { BINDING_FORMS, isReserved, SPECIAL_FORMS } from 'replwright/plugin';
import type {
  Call,
  CheckedFile,
  CheckedForm,
  Code,
  LintRule,
  Mistake,
  SyntaxNode,
} from 'replwright/services';
import { among, coreName } from '../flow.js';
import { wasExchanged } from '../written.js';

const macro = among('defmacro');

/** The forms that stand under one syntax quote, and under no other quote. */
function* templated(code: Code, node: SyntaxNode, isQuoted = false): Generator<SyntaxNode> {
  const { kind } = node;
  if (isQuoted) yield node;
  if (kind === 'quote' || (isQuoted && kind === 'syntax-quote')) return;
  const inner = kind === 'syntax-quote' || (isQuoted && !kind.startsWith('unquote'));
  // In `(. s length)`, the last name is a method's.
  const member =
    kind === 'list' && node.forms[0]?.text === '.' && node.forms[2]?.kind === 'symbol' && node.forms[2];
  for (const form of kind === 'meta' ? [node.bare] : code.forms(node))
    if (form !== node && form !== member) yield* templated(code, form, inner);
}

/** The plain names that a list of a template binds, which the syntax quote gives a namespace. */
function qualifiedLocals(code: Code, list: SyntaxNode): SyntaxNode[] {
  const [head, second, third] = code.forms(list).map(({ bare }) => bare);
  const name = head?.text ?? '';
  const forms = second?.kind === 'vector' ? code.forms(second) : [];
  if (forms.some(({ kind }) => kind === 'unquote-splicing')) return [];
  const names =
    name === 'catch' && third
      ? [third]
      : name === 'fn'
        ? forms
        : BINDING_FORMS.get(name) === 'local'
          ? forms.filter((_, at) => at % 2 === 0)
          : [];
  return names.map(({ bare }) => bare).filter(({ kind, text }) => kind === 'symbol' && !/[#&_]$/.test(text));
}

function* inMacro(call: Call, file: CheckedFile): Generator<Mistake> {
  const { code, bodies } = call;
  for (const { params, forms } of bodies) {
    const parameters = code.bindings.filter(({ pattern }) => pattern?.node === params);
    const rest = params.forms.at(-2)?.text === '&' ? params.forms.at(-1)?.text : undefined;
    for (const node of forms.flatMap((form) => [...templated(code, form)])) {
      const { kind, text, start } = node;
      const isSyntax = SPECIAL_FORMS.has(text) && file.text[start - 1] === '(';
      const parameter =
        kind === 'symbol' && !isSyntax ? parameters.find(({ name }) => name === text) : undefined;
      const isVar = () => {
        const id = file
          .formAt(start)
          ?.references(text)
          .find((one) => one.start === start)?.targets[0];
        return (
          id !== undefined &&
          file.runtimes.concat('cljs').some((runtime) => file.lookUp(id, runtime).state !== 'absent')
        );
      };
      // A parameter may have the name of a var that the template means, as `name` does.
      if (parameter && (parameter.uses.length === 0 || !isVar()))
        yield {
          start,
          message: `in the template, ${text} names a var and not the parameter: write ${text === rest ? '~@' : '~'}${text}`,
        };
      if (kind !== 'list') continue;
      const [head] = node.forms;
      const last = node.forms.at(-1);
      if (
        last?.text === `~${rest}` &&
        /^(do|let|when|when-not|try|binding|fn)$/.test(head?.text ?? '') &&
        !code.bindings.some((one) => one.name === rest && !parameters.includes(one))
      )
        yield {
          start: last.start,
          message: `${rest} is a list of forms, which would be called: write ~@${rest}`,
        };
      for (const local of qualifiedLocals(code, node).filter(
        (one) => !parameters.some(({ name }) => name === one.text),
      ))
        yield {
          start: local.start,
          message: `the template gives ${local.text} a namespace, so it cannot be bound: write ${local.text}#`,
        };
    }
  }
}

/** A name in a template is resolved only where the macro is used, so that its own file loads all the same. */
function unresolvedIn(form: CheckedForm, file: CheckedFile): Mistake[] {
  const { mappings } = form.part;
  const isAbsent = (id: string) => {
    const found = file.lookUp(id, 'clj');
    return found.state === 'absent' && !found.open && file.lookUp(id, 'cljs').state !== 'var';
  };
  const uses = file.written && form.node.text.includes('`') ? form.references() : [];
  return uses.flatMap(({ role, name, qualifier, targets: [id = ''], token: { start } }) => {
    if (role !== 'template' || !/^[a-z][^.#]*$/.test(name) || isReserved(name)) return [];
    // Working macros count on the aliases of their users, and bind or quote bare names.
    const isNew = wasExchanged(start, file);
    if (
      isNew &&
      qualifier &&
      /^(?!js$|goog$)[a-z][\w-]*$/.test(qualifier) &&
      !mappings.aliases.has(qualifier)
    )
      return { start, message: `the template has the unknown alias ${qualifier}: require its namespace` };
    const homes = qualifier ? [] : mappings.wholly(name, ':clj').map((one) => `${one}/${name}`);
    return (qualifier ? file.text[start - 1] === '(' : isNew) && [id, ...homes].every(isAbsent)
      ? { start, message: `the template names ${id}, which does not exist` }
      : [];
  });
}

export const macroTemplate: LintRule = {
  id: 'macro-template',
  form: unresolvedIn,
  callees: macro.names,
  call: (call, file) => (macro(call) ? [...inMacro(call, file)] : undefined),
};

const isUnquote = ({ kind }: SyntaxNode) => kind === 'unquote' || kind === 'unquote-splicing';

export const unquoteNotSyntaxQuoted: LintRule = {
  id: 'unquote-not-syntax-quoted',
  call(call) {
    let stray = call.args.find(isUnquote);
    for (const { forms } of call.bindingVectors) stray ??= forms.find(isUnquote);
    // A macro may quote what it is given.
    if (!stray || !call.sure || call.macros.length > 0 || call.coreForm === 'quote') return undefined;
    return coreName(call)
      ? {
          start: stray.start,
          message: '~ works only inside a syntax quote: put ` before the form, or drop the ~',
        }
      : undefined;
  },
};
