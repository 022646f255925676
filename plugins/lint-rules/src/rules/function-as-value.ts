import { pairsOf } from 'replwright/plugin';
import type { Call, CheckedFile, Code, LintRule, SyntaxNode } from 'replwright/services';
import { among, isPlain } from '../flow.js';
import { isTag } from '../hiccup.js';
import { arityFor, parametersOf } from '../parameters.js';
import { exchangesIn } from '../written.js';

/** Functions of clojure.core whose names people give to locals, so that a missing local goes unnoticed. */
const NOUN =
  /^(name|type|key|val|keys|vals|count|format|class|symbol|keyword|namespace|hash|meta|list|range|ref|num|uuid|comment|agent|bytes|chunk)$/;
const takingData = among('str = not= nil? some? string? keyword? println prn pr-str');
const keeping = among('assoc assoc-in conj cons vector list hash-map format reset! ex-info');
const takingKeys = among('get contains? assoc dissoc case get-in assoc-in update-in');

/** Whether a key asks for the local of that name. A table of functions may have `:count count`. */
const asksFor = (key: string, name: string) =>
  key === `:${name}`
    ? /^(name|type|key|val|format|class)$/.test(name)
    : key.endsWith(`/${name}`) || (name === 'name' && /^:(title|label|[a-z]+-name)$/.test(key));

function amongKeys(call: Call, name: string): readonly SyntaxNode[] {
  const { args, code } = call;
  const [, key] = args;
  if (name.endsWith('-in')) return key?.kind === 'vector' ? code.forms(key) : [];
  if (name !== 'assoc') return args.slice(0, name === 'case' ? 1 : 2);
  return args.filter(({ text }, at) => {
    const before = args[at - 1]?.text ?? '';
    return at % 2 === 1 || before === `:${text}` || asksFor(before, text);
  });
}

/** The values of a map that are named after their keys, and the children of markup. `:a` and `:p` may be any data. */
function inLiteral(code: Code, node: SyntaxNode): SyntaxNode[] {
  if (node.kind === 'map')
    return pairsOf(code.forms(node)).flatMap(([key, value]) =>
      value?.kind === 'symbol' && NOUN.test(value.text) && asksFor(key.text, value.text) ? value : [],
    );
  return node.kind === 'vector' && isTag(node.forms[0]) && !/^:[ap]$/.test(node.forms[0]?.text ?? '')
    ? code.forms(node).flatMap((form) => (form.kind === 'symbol' ? form : inLiteral(code, form)))
    : [];
}

/** Whether a write put a name where no function stood, and under no key that asks for one, as `:key-fn` does. */
function hasReplacedValue({ start }: SyntaxNode, file: CheckedFile): boolean {
  const old = exchangesIn(file).find((one) => one.start === start)?.old;
  if (old === undefined || /[:-](f|fn|by)\s+$/.test(file.text.slice(Math.max(0, start - 40), start)))
    return false;
  const isLocal = file
    .formAt(start)
    ?.locals()
    .some(({ name }) => name === old);
  return isLocal || file.lookUp(`clojure.core/${old}`, 'clj').state !== 'var';
}

/** A table of functions is rare beside a missing local, so a write is told of any such name that is only kept. */
function kept(call: Call, file: CheckedFile): SyntaxNode[] {
  const { args, code, id, callee, runtimes, patterns, bodies } = call;
  const isNoun = ({ kind, text }: SyntaxNode) => kind === 'symbol' && NOUN.test(text);
  if (!args.some(isNoun) && !exchangesIn(file).some(({ word }) => NOUN.test(word))) return [];
  const isData = (node: SyntaxNode) => node.kind === 'map' || node.kind === 'vector';
  const entries = (node: SyntaxNode): readonly SyntaxNode[] =>
    isData(node) ? code.forms(node).flatMap(entries) : [node];
  const results = bodies.flatMap(({ forms }) => forms.slice(-1));
  const data = [...(patterns.length > 0 ? args.slice(-1) : args), ...results].filter(isData).flatMap(entries);
  const changed = data.filter((node) => hasReplacedValue(node, file));
  if (callee.kind === 'member' || callee.kind === 'constructor' || callee.kind === 'keyword' || keeping(call))
    return [...args.filter((node) => hasReplacedValue(node, file) || callee.kind !== 'var'), ...changed];
  const arity = id && !id.startsWith('clojure.') && arityFor(id, args.length, runtimes[0] ?? 'clj', file);
  const names = arity ? parametersOf(arity.text, file) : [];
  return [...args.filter(({ text }, at) => names[at]?.text === text), ...changed];
}

export const functionAsValue: LintRule = {
  id: 'function-as-value',
  call(call, file) {
    const { args, code } = call;
    const keyed = takingKeys(call);
    const suspects = keyed ? [...amongKeys(call, keyed)] : takingData(call) ? [...args] : [];
    for (const arg of args)
      if (arg.kind === 'map' || arg.kind === 'vector') suspects.push(...inLiteral(code, arg));
    if (file.written && call.sure) suspects.push(...kept(call, file));
    if (suspects.length === 0) return undefined;
    return suspects.flatMap((suspect) => {
      const { text, start } = suspect;
      const meaning = suspect.kind === 'symbol' && NOUN.test(text) ? code.meaningOf(suspect) : undefined;
      if (meaning?.kind !== 'var' || meaning.id !== `clojure.core/${text}` || !isPlain(call)) return [];
      // A macro around it may have bound the name.
      if (
        call.macros.some(({ certain, name, mayBind }) => certain || mayBind.has(text) || !name.includes('/'))
      )
        return [];
      return {
        start,
        message: `no local is named ${text} here, so this is the function clojure.core/${text}`,
      };
    });
  },
};
