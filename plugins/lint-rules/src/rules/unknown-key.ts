import { listed, pairsOf } from 'replwright/plugin';
import type { CheckedFile, Code, LintRule, Mistake, Runtime, SyntaxNode } from 'replwright/services';
import { isPlain } from '../flow.js';
import { componentsIn } from '../hiccup.js';
import { fieldsOf, isLikeKey, keysOfPattern, nameOfKey } from '../keys.js';
import { arityFor, parametersOf } from '../parameters.js';

interface Use {
  id: string;
  args: readonly SyntaxNode[];
  code: Code;
  runtime: Runtime;
}

/** The keys that are given, each where it is to be reported. */
type Given = [id: string, node: SyntaxNode][];

const keysAmong = (code: Code, forms: readonly SyntaxNode[]): Given =>
  pairsOf(forms).flatMap(([key]): Given => {
    const meaning = code.meaningOf(key);
    return meaning.kind === 'keyword' ? [[meaning.id, key]] : [];
  });

function keysOf(code: Code, arg: SyntaxNode, file: CheckedFile): Given {
  if (arg.kind === 'map') return keysAmong(code, code.forms(arg));
  return Object.keys(file.typeOf(arg, code)?.keys ?? {}).map((id) => [id, arg]);
}

/** As `:qty` is of `:quantity`. */
const isShortFor = (short: string, long: string) =>
  new RegExp(`^${[...nameOfKey(short).replace(/\W/g, '')].join('[a-z]*')}`).test(nameOfKey(long));

/** With `isStrict`, any other key than it `takes` is told, and not only one that is like one of those. */
function unknown(id: string, given: Given, takes: string[], isStrict = false): Mistake[] {
  const lacking = takes.filter((key) => !given.some(([one]) => one === key));
  return given.flatMap(([key, { start, kind }]) => {
    if (takes.includes(key)) return [];
    const isTold = isStrict && kind === 'keyword' && takes.length > 0;
    const meant = lacking.find((one) => isLikeKey(key, one) || (isTold && isShortFor(key, one)));
    const cure = meant ? `did you mean ${meant}?` : `it takes ${listed(takes, 6)}`;
    return meant || isTold
      ? { start, message: `${id} takes no key ${key}: ${cure}`, subjects: [id], key }
      : [];
  });
}

function inUse({ id, args, code, runtime }: Use, file: CheckedFile): Mistake[] {
  const record = id.includes('/map->') && fieldsOf(id.replace('/map->', '/'), runtime, file);
  if (record && args[0])
    return unknown(
      id,
      keysOf(code, args[0], file),
      record.map((field) => `:${field}`),
    );
  const arity = arityFor(id, args.length, runtime, file);
  if (!arity?.text.includes('{')) return [];
  const parameters = parametersOf(arity.text, file);
  return parameters.flatMap((pattern, at) => {
    const isRest = parameters[at - 1]?.text === '&';
    const arg = args[isRest ? at - 1 : at];
    if (pattern.kind !== 'map' || !arg) return [];
    const key = keysOfPattern(pattern).find(({ node }) => `-${arg.text}`.endsWith(`-${node.text}`));
    if (isRest && args.length === at && key && code.meaningOf(arg).kind === 'local' && file.written)
      return { start: arg.start, message: `${id} takes keys and values: write ${key.id} before ${arg.text}` };
    const given =
      isRest && arg.kind === 'keyword' ? keysAmong(code, args.slice(at - 1)) : keysOf(code, arg, file);
    const reads = keysOfPattern(pattern);
    const unsure = reads.filter((read) => !read.id).map(({ node }) => nameOfKey(node.text));
    // An underscore marks a key that is accepted and ignored.
    const takes = reads.flatMap((read) => read.id?.replace(/^:_/, ':') ?? []);
    const isClosed = unsure.length === 0 && !pattern.forms.some(({ text }) => text === ':as');
    const sure = given.filter(([key]) => !unsure.includes(nameOfKey(key)));
    // Working code passes maps with keys to spare, but hardly in place of one that is needed.
    const needed = reads.filter((read) => !read.hasDefault && !sure.some(([key]) => key === read.id));
    const isInPlace = needed.length === 1 && sure.length === reads.length;
    const isAbridged = needed.some((read) =>
      sure.some(([key]) => !takes.includes(key) && isShortFor(key, read.id ?? '')),
    );
    return unknown(
      id,
      sure,
      takes,
      isClosed && (file.written ? isRest || isInPlace : isInPlace && isAbridged),
    );
  });
}

const mayHoldKeys = (code: Code, arg: SyntaxNode) =>
  arg.kind === 'map' ||
  arg.kind === 'keyword' ||
  (arg.kind === 'symbol' && code.originOf(arg).kind === 'map');

export const unknownKey: LintRule = {
  id: 'unknown-key',
  call(call, file) {
    const { args, code } = call;
    if (call.coreForm || !(file.written || args.some((arg) => mayHoldKeys(code, arg)))) return undefined;
    const {
      id,
      runtimes: [runtime],
    } = call;
    return id && runtime && !id.startsWith('clojure.core/') && isPlain(call)
      ? inUse({ id, args, code, runtime }, file)
      : undefined;
  },
  form: (form, file) =>
    file.runtimes.includes('cljs')
      ? form
          .code()
          .flatMap((code) =>
            [...componentsIn(code, file)].flatMap((use) => inUse({ ...use, code, runtime: 'cljs' }, file)),
          )
      : undefined,
};
