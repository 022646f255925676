import { isClassName, pairsOf } from 'replwright/plugin';
import type { Code, LintRule, Mistake, SyntaxNode } from 'replwright/services';
import { formsIn } from '../flow.js';
import { error, excerpt } from '../forms.js';

const CLAUSE =
  /^:(require|use|import|refer-clojure|refer|load|gen-class|require-macros|use-macros|refer-global|require-global)$/;
const OPTION =
  /^:(as|as-alias|refer|refer-macros|include-macros|rename|only|exclude|default|reload|reload-all|verbose)$/;

const isSequence = ({ kind }: SyntaxNode) => kind === 'vector' || kind === 'list';

function mistakeIn(key: SyntaxNode, value: SyntaxNode | undefined): string | undefined {
  const { text } = key;
  if (key.kind !== 'keyword')
    return `${text.slice(0, 40)} stands where an option such as :as or :refer should`;
  if (!value) return `${text} needs a value after it`;
  if (!OPTION.test(text)) return `${text} is no option of a library: use :as or :refer`;
  if (text.startsWith(':as') && value.bare.kind !== 'symbol') return `${text} needs a plain symbol`;
  const listsNames = /^:(refer|only|exclude)$/.test(text);
  return listsNames && !isSequence(value.bare) && value.text !== ':all'
    ? `${text} needs a vector of names`
    : undefined;
}

function inOptions(options: readonly SyntaxNode[]): Mistake[] {
  for (const [key, value] of pairsOf(options)) {
    const message = mistakeIn(key, value);
    if (message) return [error(key, message)];
  }
  return [];
}

function inLibrary(code: Code, { bare: spec }: SyntaxNode): Mistake[] {
  const [name, ...rest] = isSequence(spec) ? code.forms(spec) : [];
  if (spec.kind === 'quote') return [error(spec, 'a library is not quoted in an ns form: drop the quote')];
  if (spec.kind === 'keyword' && !/^:(reload|reload-all|verbose)$/.test(spec.text))
    return [
      error(spec, `${spec.text} belongs inside a vector with its library, as in [clojure.string :as str]`),
    ];
  if (name?.kind === 'keyword')
    return [error(spec, 'this does not start with the name of a library: check the brackets before it')];
  if (rest[0]?.kind === 'keyword') return inOptions(rest);
  const isDotted = (inner: SyntaxNode) => (isSequence(inner) ? inner.forms[0] : inner)?.text.includes('.');
  if (!rest.some((inner) => inner.kind === 'keyword' || isDotted(inner)))
    return rest.flatMap((inner) => inLibrary(code, inner));
  const cure = `give each library a vector of its own, as in [${name?.text} :as alias]`;
  return [error(spec, `${name?.text} is read as a prefix here: ${cure}`)];
}

function inImport(code: Code, { bare: spec }: SyntaxNode): Mistake[] {
  const [name, ...classes] = isSequence(spec) && !spec.text.includes('#?') ? code.forms(spec) : [];
  const stray = classes.find(({ bare }) => bare.kind !== 'symbol');
  if (stray)
    return [
      error(
        stray,
        `${excerpt(stray)} cannot follow a package: an import lists classes, as in [java.util Date UUID]`,
      ),
    ];
  if (name?.kind !== 'symbol' || classes.length > 0 || !isClassName(name.text)) return [];
  return [error(spec, `${spec.text} imports nothing: write [${name.text.replace(/\.(?=[^.]*$)/, ' ')}]`)];
}

function inClause(code: Code, { bare: clause }: SyntaxNode, isOnJvm: boolean): Mistake[] {
  const [head, ...rest] = isSequence(clause) ? code.forms(clause) : [];
  if (!head || !CLAUSE.test(head.text))
    return [
      error(
        clause,
        `${excerpt(head ?? clause)} is no clause of an ns form: write (:require …) or (:import …)`,
      ),
    ];
  if (head.text === ':import' && isOnJvm) return rest.flatMap((spec) => inImport(code, spec));
  if (!/^:(require|use)$/.test(head.text)) return [];
  return clause.forms.length === 1
    ? [error(clause, `(${head.text}) names no library: delete the clause`)]
    : rest.flatMap((spec) => inLibrary(code, spec));
}

export const nsClauses: LintRule = {
  id: 'syntax',
  callees: ['ns'],
  call({ coreForm, args, code, runtimes }) {
    if (coreForm !== 'ns' || args[0]?.bare.kind !== 'symbol') return undefined;
    const clauses = args.slice(args[1]?.kind === 'string' ? 2 : 1).filter(({ kind }) => kind !== 'map');
    return clauses.flatMap((clause) => inClause(code, clause, !runtimes.includes('cljs')));
  },
};

/** nbb and Scittle allow it, so only a write is told. */
export const scriptReferAll: LintRule = {
  id: 'cljs-refer-all',
  onlyWhenWritten: true,
  callees: ['ns'],
  call({ coreForm, node, code, runtimes }, { targets, module }) {
    const isCompiled = targets.includes('cljs') && !module?.builds.some(({ tool }) => tool === 'nbb');
    return (coreForm === 'ns' && runtimes.includes('cljs') && isCompiled ? [...formsIn(code, node)] : [])
      .filter(({ text }, at, all) => text === ':all' && all[at - 1]?.text === ':refer')
      .map(({ start }) => ({ start, message: 'ClojureScript has no :refer :all: list the names' }));
  },
};
