import { accepts } from 'replwright/plugin';
import type { SyntaxNode } from 'replwright/services';
import { areExports, DEFINER, define, noteDefinition, noteExports } from './definitions.js';
import type { ArgumentRole, MacroShape } from './facts.js';
import { defn, fn } from './forms/functions.js';
import { bindInTurn } from './forms/locals.js';
import { bindPattern } from './forms/patterns.js';
import { opaqueCall, visitOpaque } from './opaque.js';
import type { Call, Walker } from './walker.js';

const EXPORTER = /^(export|re-?export|import-)/;

/** A `~` with no quote around it shows that the macro quotes what it is given. */
const hasBareUnquote = ({ kind, forms }: SyntaxNode): boolean =>
  kind.startsWith('unquote') || (!kind.endsWith('quote') && forms.some(hasBareUnquote));

const namesFile = ({ kind, text }: SyntaxNode) => kind === 'string' && /^"[\w./-]+[./][\w-]+"$/.test(text);
const isPlain = ({ kind, forms }: SyntaxNode): boolean =>
  kind !== 'list' && kind !== 'fn' && forms.every(isPlain);

const isUnbound = (walker: Walker, name: string) =>
  walker.meaning(name) === 'unknown' && !walker.namespace.varOf(name, walker.record.around.platform);

/** Walks each argument by what the macro's template does with it. */
function visitByRoles(walker: Walker, call: Call, roles: ArgumentRole[]): void {
  const borrowed = { ...call, borrowed: true };
  if (roles.join() === 'name,function') {
    defn(walker, borrowed);
    return;
  }
  walker.scoped(call.form, () => {
    for (const [index, arg] of call.args.entries()) {
      const role = roles[index] ?? roles.at(-1);
      if (role === 'function') {
        fn(walker, { ...borrowed, args: call.args.slice(index) });
        return;
      }
      if (role === 'name') define(walker, arg, borrowed, { kind: 'value' });
      else if (role === 'pattern') bindPattern(walker, arg);
      else if (role === 'bindings') bindInTurn(walker, borrowed, arg, 'value');
      else walker.visit(arg, 'tail');
    }
  });
}

/** Walks a call of a macro whose syntax is not built in, or of what may be one. */
export function visitMacro(walker: Walker, call: Call, meaning: MacroShape | 'macro' | 'unknown'): void {
  const { head, args, placement } = call;
  const { record, topLevel } = walker;
  const shape = typeof meaning === 'object' ? meaning : undefined;
  // A threading macro around it would shift the arguments.
  const shifted = placement === 'operand' && record.around.call?.head.name.includes('->');
  const arity = shape?.arities.find((one) => accepts([one], args.length));
  const roles = shifted ? undefined : arity?.roles;
  if (roles || !head) {
    const visit = () => walker.recurringTo(undefined, () => visitByRoles(walker, call, roles ?? []));
    if (shape?.dropsCode) walker.within({ unchecked: true }, visit);
    else visit();
    return;
  }
  const exporter = shape?.makesNames || EXPORTER.test(head.name);
  if (topLevel && exporter && areExports(walker, args)) {
    noteExports(walker, call);
    return;
  }
  const [first] = args;
  // A `def…` that is handed no name or keyword chooses the names itself.
  const nameless = DEFINER.test(head.name) && !/symbol|keyword|list/.test(first?.bare.kind ?? '');
  // What is handed no code may make its vars of outside data, as from a file of SQL.
  const readsOutside =
    !DEFINER.test(head.name) &&
    meaning === 'unknown' &&
    args.some(namesFile) &&
    args.every(isPlain) &&
    walker.namespace.varOf(call.name, record.around.platform) !== undefined;
  if (topLevel && (exporter || nameless || readsOutside) && !record.around.dormant)
    record.facts.makesNames = true;
  // Inside a function, what may be no macro defines only a name that means nothing else.
  const named =
    DEFINER.test(head.name) &&
    first?.bare.kind === 'symbol' &&
    (topLevel || meaning !== 'unknown' || (args.length > 1 && isUnbound(walker, first.bare.text)));
  if (named && !first.bare.text.includes('/')) noteDefinition(walker, first.bare, call, { kind: 'presumed' });
  if (named) walker.within({ unchecked: true }, () => walker.visit(first));

  const opaque = opaqueCall(head, meaning !== 'unknown', topLevel, shape?.injects);
  const unchecked =
    record.around.unchecked ||
    shape?.dropsCode ||
    args.some(({ forms }, index) => forms.length > 0 && (arity?.quotes[index] ?? arity?.quotes.at(-1))) ||
    args.some((arg) => arg.text.includes('~') && hasBareUnquote(arg));
  walker.within({ unchecked }, () => visitOpaque(walker, opaque, named ? args.slice(1) : args, named));
}
