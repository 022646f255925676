import type { Call, CheckedFile, Code, LintRule, Mistake, SyntaxNode } from 'replwright/services';
import { effectIn } from '../effects.js';
import {
  among,
  bodyOf,
  callAt,
  callsAround,
  clauseOf,
  coreName,
  isLazy,
  isPlain,
  resultsOf,
} from '../flow.js';
import { excerpt } from '../forms.js';

const transientChange = among('conj! assoc! dissoc! disj! pop!');
/** They call a function that they are given, but nobody calls them for that. */
const updating = among(
  'update update-in update-vals update-keys merge-with sort-by group-by filterv vary-meta',
);
const droppingAll = among('doseq dotimes while deftest');
const special = among('try doto run! let');
const LIKE_CORE = /\/(reify|defn|defmethod|defrecord|fn)$/;
const EXCEPTION = /(Exception|Error|Throwable)$/;
const IMMUTABLE = /^java\.(lang\.String|math\.Big\w+|time\.\w+)$/;

const lastOf = (forms: readonly SyntaxNode[]) => forms.slice(-1);

/** The body of a function literal, down to its last form. */
function resultOfFunction(code: Code, node: SyntaxNode | undefined): SyntaxNode[] {
  const bodies = callAt(code, node)?.bodies ?? [];
  return node?.kind === 'fn' ? [node] : bodies.flatMap(({ forms }) => lastOf(forms));
}

/** A map that starts a function's body holds its conditions, and a string is meant as its documentation. */
const isPreamble = (form: SyntaxNode, index: number) =>
  index === 0 && (form.kind === 'string' || form.kind === 'map');

/** The forms that a call evaluates only for their effects. */
function statementsOf(call: Call): SyntaxNode[] {
  const { code, args, bodies, steps, patterns } = call;
  const body = bodyOf(call);
  const found = body.slice(0, droppingAll(call) ? undefined : -1);
  // A macro that only resembles `fn` may render each form of its body.
  if (bodies.length > 0 && (call.coreForm || LIKE_CORE.test(call.head.text)) && isPlain(call))
    for (const { forms } of bodies)
      found.push(...forms.slice(0, -1).filter((form, at) => !isPreamble(form, at)));
  const name = special(call);
  if (name === 'doto') found.push(...steps.map(({ node }) => node));
  if (name === 'run!') found.push(...resultOfFunction(code, args[0]));
  if (name === 'let') found.push(...patterns.flatMap(({ node, init }) => (node.text === '_' && init) || []));
  for (const arg of name === 'try' ? args : []) {
    const clause = clauseOf(code, arg) ?? [];
    found.push(...(clause[0]?.text === 'catch' ? clause.slice(3, -1) : clause.slice(1)));
  }
  return found;
}

/** Code may compute a value only to time it, or to see whether it throws. */
const isTrial = (call: Call) =>
  [call, ...callsAround(call)].some(
    ({ head, args }) =>
      /^(time|is)$|bench|thrown/.test(head.text.replace(/.*\//, '')) ||
      (head.text === 'dotimes' && args[0]?.forms[0]?.text === '_'),
  );

/** In a `try`, a value may be computed only to see whether that throws, as in `(try (subs s 2) true (catch …))`. */
const isCheck = (call: Call) =>
  [...callsAround(call)].some(
    (around) =>
      around.coreForm === 'try' && (call.args.length === 1 || bodyOf(around).at(-1)?.text === 'true'),
  );

const stepping = among('first second rest next seq last');

/** To count a lazy sequence is a way to run it, and so is a step into it that is bound to `_` on purpose. */
function isForcing(call: Call, file: CheckedFile): boolean {
  const { id, args, code, node } = call;
  if (stepping(call) && code.patternOf(node)) return true;
  return id === 'clojure.core/count' && Boolean(args[0] && file.typeOf(args[0], code)?.kinds.includes('seq'));
}

/** A `deftype` may take `conj` or `assoc` for a change in place. A record may not. */
function isOnOwnType({ args: [first], code }: Call, file: CheckedFile): boolean {
  const id = first && file.typeOf(first, code)?.class;
  const [, home, name] = /^(?!javax?\.|clojure\.)(.+)[./]([^./]+)$/.exec(id ?? '') ?? [];
  return (
    home !== undefined && file.lookUp(`${home.replaceAll('_', '-')}/map->${name}`, 'clj').state !== 'var'
  );
}

function lostCall(call: Call, file: CheckedFile): string | undefined {
  const { callee, head, code, node, receiver } = call;
  const name = head.text;
  if (!isPlain(call)) return undefined;
  if (callee.kind === 'constructor' ? EXCEPTION.test(callee.class) : call.id === 'clojure.core/ex-info')
    return 'this exception is made but never thrown: wrap it in (throw …)';
  if (transientChange(call))
    return `the result of ${name} is thrown away, and a transient need not change in place: use what it returns`;
  if (receiver && IMMUTABLE.test(file.typeOf(receiver, code)?.class ?? '') && !name.includes('getChars'))
    return `the result of ${name} is thrown away, and its object never changes: bind or return it`;
  // A function of the project's may act before it returns a lazy sequence.
  if (coreName(call) && isLazy(call, file))
    return `${name} is lazy and its result is thrown away, so it never runs: use ${name === 'for' ? 'doseq' : 'run! or doseq'}`;
  const isPure =
    file.traitsOf(call)?.pure || callee.kind === 'keyword' || (updating(call) && !effectIn(code, node));
  if (!isPure || isCheck(call) || isForcing(call, file) || isOnOwnType(call, file)) return undefined;
  return `the result of ${name} is thrown away, and it changes nothing: bind or return it`;
}

function lostValue(code: Code, node: SyntaxNode, statement: SyntaxNode): string | undefined {
  const { kind, text, forms } = node;
  if (kind === 'map' && /^:(pre|post)$/.test(forms[0]?.text ?? ''))
    return 'these conditions are never checked: put them right after the parameter vector';
  const isData = (kind === 'map' || kind === 'vector' || kind === 'set') && forms.length > 0;
  // A vector of calls may be there to make them.
  if (
    isData
      ? kind === 'vector' && forms[0]?.kind === 'list' && forms.length > 1
      : !/^(keyword|number|string|symbol|literal)$/.test(kind)
  )
    return undefined;
  if (text === 'nil' || (kind === 'symbol' && code.meaningOf(node).kind !== 'var' && node === statement))
    return undefined;
  if (node === statement)
    return kind === 'string'
      ? undefined
      : `${excerpt(node)} is thrown away: only the last form gives the result`;
  // Beside an effect, a plain value is often only a filler.
  const guard = callAt(code, statement);
  const isAlone =
    /^(when|if)(-not)?$/.test(coreName(guard)) && guard?.args.length === 2 && guard.args[1] === node;
  return isData || isAlone
    ? `${excerpt(node)} is thrown away, as the forms after it run too: make them the other branch of an if`
    : undefined;
}

function* lostIn(code: Code, statement: SyntaxNode, file: CheckedFile): Generator<Mistake> {
  const meaning = code.meaningOf(statement);
  const isLambdaBody = meaning.kind === 'lambda' && code.argumentOf(statement)?.call.head.text === 'run!';
  for (const node of isLambdaBody ? [statement] : resultsOf(code, statement)) {
    const call = isLambdaBody ? meaning.body : callAt(code, node);
    const message = call ? lostCall(call, file) : lostValue(code, node, statement.bare);
    if (message) yield { start: node.start, message };
  }
}

export const unusedValue: LintRule = {
  id: 'unused-value',
  call(call, file) {
    const found: Mistake[] = [];
    const statements = statementsOf(call);
    // With an arrow between them, as in Midje's `(f 1) => 2`, the forms are a macro's own language.
    if (statements.some(({ kind, text }) => kind === 'symbol' && /^=(\S*=)?>$/.test(text))) return undefined;
    for (const statement of statements) found.push(...lostIn(call.code, statement, file));
    return found.length > 0 && !isTrial(call) ? found : undefined;
  },
  form(form, file) {
    const { node } = form;
    // A script may leave a value at its top level, but not work that is yet to be done.
    if (!/^\((for|map|->>)\s/.test(node.text)) return undefined;
    return form.code().flatMap((code) => (effectIn(code, node) ? [...lostIn(code, node, file)] : []));
  },
};
