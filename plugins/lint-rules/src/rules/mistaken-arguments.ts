import { isOnly } from 'replwright/plugin';
import type { Call, CheckedFile, LintRule, Mistake, SyntaxNode, ValueType } from 'replwright/services';
import { cited } from '../forms.js';
import { isTag } from '../hiccup.js';
import { describe, isGuarded, isMeantToFail, REFERENCES } from '../misfits.js';

type TypeOf = (node: SyntaxNode | undefined) => ValueType | undefined;
type Check = (call: Call, typeOf: TypeOf, file: CheckedFile) => Mistake | undefined;

const NO_INDEX = ['keyword', 'string', 'symbol'];

const byIndex: Check = ({ head, args: [coll, key], id }, typeOf) => {
  const type = typeOf(coll);
  if (!coll || !key || !isOnly(type, 'vector')) return undefined;
  if (
    id === 'clojure.core/contains?' &&
    (isOnly(typeOf(key), ...NO_INDEX) ||
      (!isOnly(typeOf(key), 'integer') &&
        isOnly(type?.element, ...NO_INDEX) &&
        !/^(i|n|idx|index)$/.test(key.text)))
  )
    return {
      start: head.start,
      message: 'contains? on a vector looks for an index, not for an element: use a set, or some',
    };
  const keyType = typeOf(key);
  if (!keyType || !isOnly(keyType, ...NO_INDEX)) return undefined;
  const level = id === 'clojure.core/get' ? 'warning' : 'error';
  return {
    start: head.start,
    level,
    message: `${cited(coll)} is a vector, whose keys are integers, but ${cited(key)} is ${describe(keyType)}`,
  };
};

/** An atom may hold another, so without its first value only a write is told. */
const ofContent: Check = ({ head, args: [first], code }, typeOf, { written }) => {
  const origin = first && code.originOf(first);
  const [inner] = origin?.kind === 'deref' ? code.forms(origin) : [];
  const held = typeOf(inner)?.initial;
  const isPlain = isOnly(held, 'map', 'vector', 'set', 'integer', 'string', 'boolean');
  if (!first || !inner || !(isPlain || (written && !held && inner.kind === 'symbol'))) return undefined;
  return {
    start: first.start,
    message: `${head.text} takes the atom itself, but ${first.text} is what it holds: ${origin === first ? 'drop the @' : `write ${inner.text}`}`,
  };
};

/** A vector of keywords has nothing under a path. */
const ofPath: Check = ({ head, args: [first, second], code }) =>
  first?.kind === 'vector' &&
  code.forms(first)[0]?.kind === 'keyword' &&
  second?.kind === 'symbol' &&
  !isTag(first.forms[0])
    ? {
        start: first.start,
        message: `${head.text} takes the map first and then the path: swap the arguments`,
      }
    : undefined;

const swapping: Check = (call, typeOf, file) => {
  const [, change, value] = call.args;
  return change?.kind === 'keyword' && value && !call.threaded
    ? {
        start: change.start,
        message: `swap! takes a function, and ${change.text} would replace all that the atom holds: write assoc before it`,
      }
    : ofContent(call, typeOf, file);
};

/** A function has no text that is worth reading, and is equal to no other value. */
const ofFunction: Check = (call, typeOf) => {
  const { head, args, id } = call;
  const isComparison = /=$/.test(id ?? '');
  const isValue = (arg: SyntaxNode) =>
    isOnly(typeOf(arg), 'string', 'integer', 'fraction', 'keyword', 'class', 'nil') &&
    !isOnly(typeOf(arg), 'nil');
  if (isComparison ? args.length !== 2 || !args.some(isValue) : args.length < 2) return undefined;
  for (const arg of args) {
    const type = arg.kind === 'symbol' && call.code.meaningOf(arg).kind !== 'call' ? typeOf(arg) : undefined;
    if (!type || !isOnly(type, 'function', ...REFERENCES) || isGuarded(arg, type, call)) continue;
    const cure = isOnly(type, 'function')
      ? 'call it, or bind a local of that name'
      : `deref it, as in @${arg.text}`;
    return {
      start: arg.start,
      message: `${head.text} is given ${arg.text}, which is ${describe(type)}: ${cure}`,
    };
  }
  return undefined;
};

/** `instance?` and `satisfies?` are given a local and then a type. */
const ofType: Check = ({ head, args: [first, second], code }) =>
  first &&
  second &&
  code.meaningOf(first).kind === 'local' &&
  /(^|[./])[A-Z]\w*[a-z]$/.test(second.text) &&
  second.kind === 'symbol' &&
  !/^[A-Z]\w*\//.test(second.text)
    ? {
        start: first.start,
        message: `${head.text} takes the type first and then the value: swap the arguments`,
      }
    : undefined;

/** What may replace a match depends on what the match is. */
const replacing: Check = ({ args: [, match, replacement], runtimes }, typeOf) => {
  const [sought, given] = [typeOf(match), typeOf(replacement)];
  if (!replacement || !sought || !given || !runtimes.includes('clj')) return undefined;
  const isWrong = isOnly(sought, 'string')
    ? isOnly(given, 'function', 'keyword', 'map', 'char')
    : isOnly(sought, 'char')
      ? isOnly(given, 'string', 'function', 'keyword', 'map')
      : isOnly(sought, 'regex') && isOnly(given, 'char');
  const wanted = isOnly(sought, 'regex') ? 'a string or a function' : describe(sought);
  const message = `replace takes ${wanted} in place of ${describe(sought)}, but ${cited(replacement)} is ${describe(given)}`;
  return isWrong
    ? { start: replacement.start, level: runtimes.length > 1 ? 'warning' : 'error', message }
    : undefined;
};

const CHECKS = new Map<string, Check>([
  ...['contains?', 'get', 'assoc', 'update'].map((name) => [`clojure.core/${name}`, byIndex] as const),
  ...['get-in', 'assoc-in', 'update-in'].map((name) => [`clojure.core/${name}`, ofPath] as const),
  ...['str', '=', 'not='].map((name) => [`clojure.core/${name}`, ofFunction] as const),
  ...['instance?', 'satisfies?'].map((name) => [`clojure.core/${name}`, ofType] as const),
  ['clojure.core/swap!', swapping],
  ['clojure.string/replace', replacing],
  ['clojure.core/reset!', ofContent],
  [
    'clojure.string/join',
    ({ args: [first, second], threaded }, typeOf) =>
      first && second?.kind === 'string' && second.text.length < 8 && !isOnly(typeOf(first), 'string', 'char')
        ? {
            start: second.start,
            message: `join takes the separator first, and would join the characters of ${second.text}: ${threaded ? 'this step needs ->>' : 'swap the arguments'}`,
          }
        : undefined,
  ],
]);

/** Arguments that each have a type which the function takes, and still cannot be what was meant. */
export const mistakenArguments: LintRule = {
  id: 'type-mismatch',
  call(call, file) {
    const check = call.coreForm ? undefined : CHECKS.get(call.id ?? '');
    if (!check || !(check === ofType ? call.sure : file.typeOfCallee(call))) return undefined;
    const found = check(call, (node) => node && file.typeOf(node, call.code), file);
    return found && !isMeantToFail(call) ? found : undefined;
  },
};
