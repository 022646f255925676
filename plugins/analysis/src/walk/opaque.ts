import { KEY_LIST, pairsOf, splitSymbol } from 'replwright/plugin';
import type { SyntaxNode } from 'replwright/services';
import type { Forms, NameUse, OpaqueCall } from './facts.js';
import { impliedByKey } from './forms/patterns.js';
import type { Walker } from './walker.js';

const TYPE_NAME = /(^|[./])\p{Lu}[^./]*$/u;

const isPattern = ({ bare }: SyntaxNode) =>
  bare.kind === 'vector' || bare.kind === 'map' || (bare.kind === 'symbol' && !bare.text.includes('/'));

/** A vector that starts with a keyword is markup or data, unless that keyword belongs to binding forms. */
const isMarkup = ([first]: Forms) =>
  first?.kind === 'keyword' && !/^:(let|as|keys|when|while)$/.test(first.text);

const isMapPattern = (entries: Forms) =>
  pairsOf(entries).some(
    ([key, value]) => key.text === ':as' || (isPattern(key) && value?.kind === 'keyword'),
  );

export const opaqueCall = (
  head: NameUse,
  macro: boolean,
  topLevel = false,
  injects: string[] = [],
): OpaqueCall => ({
  head,
  macro,
  topLevel,
  suspects: injects.length > 0 ? new Set(injects) : undefined,
  methods: undefined,
});

function suspect(call: OpaqueCall, { bare }: SyntaxNode): void {
  call.suspects ??= new Set();
  if (bare.kind === 'symbol') call.suspects.add(bare.text);
  else if (bare.kind === 'map') suspectKeys(call, bare.forms);
  if (bare.kind === 'map' || (bare.kind === 'vector' && !isMarkup(bare.forms)))
    for (const form of bare.forms) suspect(call, form);
}

/** A map with `:keys [a b]`, however deep in a macro's arguments, is more likely a pattern than data. */
export function suspectKeys(call: OpaqueCall, entries: Forms): void {
  for (const [key, value] of pairsOf(entries)) {
    if (key.kind !== 'keyword' || value?.kind !== 'vector' || !KEY_LIST.test(key.text)) continue;
    call.suspects ??= new Set();
    const whole = entries.filter((_, index) => entries[index - 1]?.text === ':as');
    for (const { bare } of [...value.forms, ...whole])
      call.suspects.add(splitSymbol(bare.text.replace(/^::?/, ''))[1]);
  }
}

/** Notes the keywords that `{:keys [a b]}` would name if the macro takes it as a pattern. */
export function noteKeys({ record }: Walker, entries: Forms): void {
  for (const [key, value] of pairsOf(entries)) {
    if (key.kind !== 'keyword' || value?.kind !== 'vector' || KEY_LIST.exec(key.text)?.[2] !== 'keys')
      continue;
    for (const { bare } of value.forms)
      if (bare.kind === 'symbol') record.keyword(bare, impliedByKey(key), 'destructured');
  }
}

/** Takes a vector for parameters, or else for pairs of a name and a value. */
function suspectBindings(call: OpaqueCall, forms: Forms): void {
  const paired =
    forms.length % 2 === 0 && forms.some(({ kind }, index) => index % 2 === 1 && kind === 'list');
  if (isMarkup(forms) || (forms[0] && !isPattern(forms[0]) && forms[0].kind !== 'keyword')) return;
  for (const [index, form] of forms.entries()) {
    if (!paired || index % 2 === 0) suspect(call, form);
    else if (forms[index - 1]?.text === ':let') suspectBindings(call, form.forms);
  }
}

/** Looks at a list that may be `([params] body…)` or `(name [params] body…)`, under a protocol's name or not. */
function suspectMethod(walker: Walker, call: OpaqueCall, forms: Forms, protocol: string | undefined): void {
  const name = forms[0]?.bare.kind === 'symbol' ? forms[0].bare : undefined;
  const params = forms[name ? 1 : 0]?.bare;
  if (params?.kind !== 'vector' || !params.forms.every(isPattern)) return;
  if (name && !protocol && (forms.length < 3 || typeof walker.meaning(name.text) === 'function')) return;
  suspect(call, params);
  if (!name) return;
  call.methods ??= new Set();
  call.methods.add(name.start - walker.record.base);
  // If the protocol has a method of this name, the list refers to it, whether it defines it or calls it.
  if (protocol) walker.record.note(name.text, protocol, name.start, name.start, 'method', 'incidental');
}

/** Walks arguments as if of a function, and notes the names that a macro could bind instead. */
export function visitOpaque(walker: Walker, call: OpaqueCall, args: Forms, defines: boolean): void {
  let protocol: string | undefined;
  for (const [index, { bare }] of args.entries()) {
    const followed = index < args.length - 1;
    if (bare.kind === 'symbol' && TYPE_NAME.test(bare.text)) protocol = bare.text;
    else if (bare.kind === 'list') suspectMethod(walker, call, walker.forms(bare), protocol);
    else if (bare.kind === 'map' && followed && (defines || isMapPattern(bare.forms))) suspect(call, bare);
    else if (bare.kind === 'vector' && (defines || followed)) suspectBindings(call, walker.forms(bare));
  }
  const visit = () =>
    walker.within({ call }, () => walker.recurringTo(undefined, () => walker.visitAll(args, 'operand')));
  if (defines) walker.nested(visit);
  else visit();
}
