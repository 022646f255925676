import { pairsOf } from 'replwright/plugin';
import type { Call, CheckedFile, Code, LintRule, Mistake, SyntaxNode } from 'replwright/services';
import { among, callAt, coreName, isPlain } from '../flow.js';
import { excerpt } from '../forms.js';

const testing = among(
  'if if-not when when-not if-let when-let cond cond-> cond->> and or not nil? some? assert is while for doseq',
);
const REFERENCES = new Set(['atom', 'volatile', 'ref', 'agent', 'delay', 'promise']);
const LITERAL = /^(string|number|keyword|regex|char|vector|map|set)$/;

/** The forms whose truth a call of core's goes by. */
function testsOf({ args, patterns, bindingVectors }: Call, name: string): readonly SyntaxNode[] {
  if (name === 'and' || name === 'or') return args.slice(0, -1);
  if (name.endsWith('-let')) return patterns.flatMap(({ init }) => init ?? []);
  if (name === 'for' || name === 'doseq')
    return pairsOf(bindingVectors[0]?.forms ?? []).flatMap(
      ([key, test]) => (/^:wh(en|ile)$/.test(key.text) && test) || [],
    );
  if (!name.startsWith('cond')) return args.slice(0, 1);
  // A keyword marks the step or the clause that is always taken, and so does any other last test.
  return args.filter((arg, at) =>
    name === 'cond'
      ? at % 2 === 0 && (at < args.length - 2 ? arg.kind !== 'keyword' : !LITERAL.test(arg.kind))
      : at % 2 === 1 && !LITERAL.test(arg.kind),
  );
}

/** The last form of an `and` or an `or` that is a test is a test too. */
function deciding(code: Code, test: SyntaxNode): SyntaxNode {
  const call = callAt(code, test);
  const last = call?.args.at(-1);
  const name = call?.coreForm && coreName(call);
  return last && (name === 'or' || (name === 'and' && last.kind === 'list')) ? deciding(code, last) : test;
}

/** `seq?` stands for `seq` where nothing else asks what a local is, or takes it apart as a form. */
function testsForElements(code: Code, test: SyntaxNode, { written }: CheckedFile): boolean {
  const call = written && test.text.startsWith('(seq? ') ? callAt(code, test) : undefined;
  const subject = coreName(call) === 'seq?' ? call?.args[0]?.text : undefined;
  const inspects = ({ head, args }: Call) =>
    /(?<!^seq)\?$|^(first|rest|next|meta)$/.test(head.text) && args.some(({ text }) => text === subject);
  return subject !== undefined && !code.calls.some(inspects);
}

/** Why a test always passes, with the cure. Of a value that is only checked to be safe, nothing is said. */
function alwaysTrue(code: Code, test: SyntaxNode, name: string, file: CheckedFile): string | undefined {
  const text = excerpt(test);
  const binds = name.endsWith('-let');
  const isNilTest = name.endsWith('?');
  if (isNilTest && test.kind !== 'list') return undefined;
  if (LITERAL.test(test.kind) && !binds) {
    if (name === 'is' && test.kind === 'string')
      return 'a string is always true: put the message after the test';
    const isIdle =
      name === 'and' ? test.kind !== 'keyword' : test.kind === 'number' && /^(if|when)/.test(name);
    return isIdle ? undefined : `${text} is always true`;
  }
  if (name === 'while' && code.meaningOf(test).kind === 'local' && !code.node.text.includes('set!'))
    return `${text} never changes while this runs: if it is a reference, read it with @`;
  if (name === 'and' && code.meaningOf(test).kind === 'local') return undefined;
  if (/^(if|when|cond|not$)/.test(name) && !binds && coreName(callAt(code, test)) === 'empty')
    return `${text} makes an empty collection, which is true: test with empty?`;
  if (name.startsWith('when') && testsForElements(code, test, file))
    return `${text} is false for a vector and true for an empty list: test with seq`;
  const type = file.typeOf(test, code);
  if (!type || type.hinted || type.kinds.length !== 1) return undefined;
  const [kind = ''] = type.kinds;
  if (kind === 'seq')
    return binds && code.patternOf(test)?.node.kind === 'vector'
      ? undefined
      : `${text} is a sequence, which is true even when empty: wrap it in seq`;
  if (binds || isNilTest) return undefined;
  const isAssertion = name === 'is' || name === 'assert';
  const isPredicate = test.kind === 'symbol' && text.endsWith('?');
  if (isAssertion && !isPredicate && code.meaningOf(test).kind !== 'call') return undefined;
  if (kind === 'function' && (isPredicate || !isAssertion))
    return `${text} is a function, which is always true: call it`;
  if (REFERENCES.has(kind) && !isAssertion)
    return `${text} is a reference, which is always true: read it with @`;
  const made = coreName(callAt(code, code.originOf(test)));
  if (made === 'count' || made === 'compare' || made === 'mod' || made === 'rem')
    return `${text} is a number, and 0 is true too: compare it`;
  return made === 'filterv' && name !== 'and' ? `${text} is true even when empty: wrap it in seq` : undefined;
}

function* inConditions({ code, bodies }: Call, file: CheckedFile): Generator<Mistake> {
  for (const { forms } of bodies) {
    const [first, second] = forms;
    for (const [key, value] of first?.kind === 'map' && second ? pairsOf(code.forms(first)) : []) {
      if (!value || (key.text !== ':pre' && key.text !== ':post')) continue;
      if (value.kind === 'list')
        yield {
          start: value.start,
          message: `${key.text} takes a vector of tests: write [${excerpt(value)}]`,
        };
      for (const test of value.kind === 'vector' ? code.forms(value) : [])
        if (file.typeOf(test, code)?.kinds.join() === 'function')
          yield {
            start: test.start,
            message: `${excerpt(test)} is a function, which is always true: call it${key.text === ':post' ? ' on %' : ''}`,
          };
    }
  }
}

export const constantCondition: LintRule = {
  id: 'constant-condition',
  call(call, file) {
    const { code, args, threaded, bodies } = call;
    if (bodies.length > 0) return isPlain(call) ? [...inConditions(call, file)] : undefined;
    const name = testing(call);
    // With a form missing, nothing tells the tests from the results.
    if (!name || (name.startsWith('cond') && args.length % 2 === (name === 'cond' ? 1 : 0))) return undefined;
    const handed = threaded && args[threaded.index];
    const found = testsOf(call, name)
      .map((test) => (name.endsWith('-let') || name === 'or' ? test : deciding(code, test)))
      .flatMap((test) => {
        const message = test !== handed && alwaysTrue(code, test, name, file);
        return message ? { start: test.start, message } : [];
      });
    const always =
      name === 'cond'
        ? args.findIndex(({ kind, text }, at) => at % 2 === 0 && (kind === 'keyword' || text === 'true'))
        : -1;
    const dead = always >= 0 ? args[always + 2] : undefined;
    if (dead)
      found.push({
        start: dead.start,
        message: `this clause never runs: move it before ${args[always]?.text}`,
      });
    return found;
  },
};
