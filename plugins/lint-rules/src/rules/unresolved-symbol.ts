import { isClassName, isReserved, SPECIAL_FORMS } from 'replwright/plugin';
import type { CheckedFile, CheckedSymbol, LintRule, Reference } from 'replwright/services';
import { importFor } from '../imports.js';
import { isBabashkaScript, isScript } from '../scripts.js';
import { isPlainSlip, nearestName, slips, WAS_REMOVED } from '../spelling.js';
import { exchangesIn, timesWritten, tokensIn, wasExchanged, wasUnbound } from '../written.js';

const OFTEN_REFERRED = [
  'clojure.test',
  'clojure.pprint',
  'clojure.string',
  'clojure.set',
  'clojure.walk',
  'clojure.repl',
];

function namesInScope({ name, start, form, macros, runtime }: CheckedSymbol, file: CheckedFile): string[] {
  const { mappings } = form.part;
  const wholly = mappings.wholly(name, `:${runtime}`);
  const locals = form.locals().filter((local) => local.start < start && start < local.scope.end);
  return [
    ...locals.map((local) => local.name).reverse(),
    ...macros.flatMap(({ mayBind }) => [...mayBind]),
    ...form.ownNames(),
    ...mappings.refers.keys(),
    ...mappings.imports.keys(),
    ...[...wholly, 'clojure.core'].flatMap((namespace) => file.publics(namespace, runtime)),
    ...SPECIAL_FORMS,
    ...(runtime === 'clj' ? file.bundled.imports.keys() : []),
    ...['catch', 'finally', 'nil', 'true', 'false'],
  ];
}

/** Whether a namespace that is referred whole may have names that cannot be read. */
function refersUnread({ name, form, runtime }: CheckedSymbol, file: CheckedFile): boolean {
  return form.part.mappings
    .wholly(name, `:${runtime}`)
    .map((namespace) => file.lookUp(`${namespace}/${name}`, runtime))
    .some((found) => found.state !== 'absent' || found.open);
}

/** nbb runs ClojureScript files, with more of Clojure's core than ClojureScript has. */
function isNbbs({ name, runtime }: CheckedSymbol, file: CheckedFile): boolean {
  if (runtime !== 'cljs' || !file.bundled.vars('clojure.core', 'clj')?.has(name)) return false;
  return file.module?.builds.some(({ tool }) => tool === 'nbb') ?? false;
}

/** ClojureScript's `go` knows its parking operations by their bare names. */
const isParking = ({ name, form, runtime }: CheckedSymbol) =>
  runtime === 'cljs' &&
  /^(<!|>!|alts!)$/.test(name) &&
  ['go', 'go-loop'].some((macro) => form.references(macro).length > 0);

function cureFor(
  { name, form, runtime }: CheckedSymbol,
  file: CheckedFile,
  near: string | undefined,
): string {
  const offers = (namespace: string) => {
    const found = file.lookUp(`${namespace}/${name}`, runtime);
    return found.state === 'var' && !found.private;
  };
  if (name === 'catch' || name === 'finally') return `${name} belongs directly inside try`;
  if (name.startsWith('%')) return `${name} means something only inside #(…)`;
  const local = form.locals().find((one) => one.name === name);
  if (local) return `the ${name} of line ${file.position(local.start).line} is not in scope here`;
  const { namespace, mappings } = form.part;
  const homes = [namespace.name, ...mappings.wholly(name, `:${runtime}`)];
  if (homes.some((home) => file.wasAltered(`${home}/${name}`))) return WAS_REMOVED;
  const imported = runtime === 'clj' && isClassName(name) ? importFor(file, name) : undefined;
  if (imported) return imported;
  if (near && slips(name, near) === 1) return `did you mean ${near}?`;
  const required = form.part.mappings.libraries.find(
    (one) => one.namespace !== 'clojure.core' && !one.javascript && offers(one.namespace),
  );
  if (required) return `write ${required.alias ?? required.namespace}/${name}`;
  const bundled = OFTEN_REFERRED.find(offers);
  if (bundled) return `add [${bundled} :refer [${name}]] to :require`;
  const isJvms = file.bundled.vars('clojure.core', 'clj')?.get(name)?.private === false;
  if (runtime === 'cljs' && isJvms && !offers('clojure.core')) return 'ClojureScript does not have it';
  return near
    ? `did you mean ${near}?`
    : isClassName(name) && runtime === 'clj'
      ? 'import its class'
      : 'define it above, or require it';
}

/** Macros give their own names marks such as these. */
const MARKED = /^[?_%$&!<]|[#']$/;

/** Where a macro or another file could have bound it, only a slip of a name in scope is told. */
function isLikelySlip({ name, operand, macros }: CheckedSymbol, near: string): boolean {
  const shortest = operand && macros[0]?.certain ? 5 : 4;
  if (name.toLowerCase() === near.toLowerCase() || `${name}*` === near) return false;
  // Another first letter mostly makes another word, as `bind` is beside `find`.
  if (name[0] !== near[0] && name.slice(1) === near.slice(1)) return false;
  // No hand slips from `even?` to `event`.
  if (/[?!]$/.test(near) && name.replace(/[a-z]$/, '') === near.slice(0, -1) && name.length === near.length)
    return false;
  return (
    slips(name, near) <= (Math.min(name.length, near.length) < 8 ? 1 : 2) &&
    Math.max(name.length, near.length) >= shortest &&
    MARKED.test(name) === MARKED.test(near)
  );
}

/** A macro may take a `catch` clause, or a name before a vector of parameters. */
function mayBeSyntax({ name, end, operand, args, form }: CheckedSymbol, { text }: CheckedFile): boolean {
  if (!operand) return false;
  return args === undefined ? /^\s+\[(?!:)/.test(text.slice(end, form.end)) : isReserved(name);
}

/** A name that a file has twice is less likely a slip than a macro's word. */
const isLone = ({ name, role, start }: CheckedSymbol, file: CheckedFile) =>
  !file.references(name).some((one) => !one.qualifier && one.role === role && one.token.start !== start);

const WORD = /(?<=[\s([{])[a-z][^\s()[\]{}",;/]*/;

/** Whether a name is the one that a macro is given at the top level, or a word of the neighbouring files too. */
function isMacroWord(symbol: CheckedSymbol, open: boolean, file: CheckedFile): boolean {
  const { name, start, macros, form, args } = symbol;
  if (wasExchanged(start, file) || macros.length === 0 || !(open || macros.some(({ certain }) => certain)))
    return false;
  if (args === undefined && form.node.forms[1]?.start === start) return true;
  if (args === undefined && !macros.some(({ certain }) => certain)) return false;
  const own = file.text.match(new RegExp(WORD, 'g'))?.filter((word) => word === name).length ?? 0;
  return (file.matches(WORD, 'nearby').get(name) ?? 0) > own;
}

const CALLED = /(?<=\()[^\s()[\]{}:.][^\s()[\]{}/]*(?=[\s)])/;
const DEFINED = /(?<=\(def[\w-]* (?:\^\S+ )?)[^\s()[\]{}^]+/;

/** Whether a namespace that is referred whole makes names as it loads, and mentions a word. It may pass a name on. */
const passesOn = (word: string, { name, runtime, form }: CheckedSymbol, file: CheckedFile) =>
  form.part.mappings.wholly(name, `:${runtime}`).some((other) => {
    const found = file.lookUp(`${other}/${name}`, runtime);
    const isOpen = found.state === 'absent' && found.open;
    return isOpen && file.required(other).some((path) => file.textAt(path)?.includes(word));
  });

/** Whether a namespace that a write has taken out of the `ns` form, or out of a prefix list there, has a name. */
function wasReferred(symbol: CheckedSymbol, file: CheckedFile): boolean {
  const { name, runtime, form } = symbol;
  const { mappings } = form.part;
  const words = file.replaced?.startsWith('(ns') ? tokensIn(file.replaced.slice(0, 4000)) : [];
  const hadIt = (home: string) =>
    file.lookUp(`${home}/${name}`, runtime).state === 'var' &&
    !mappings.libraries.some((one) => one.namespace === home);
  return words.some((word, at) => {
    const { before, after } = timesWritten(word, file);
    const prefix = words[words.lastIndexOf('[', at) + 1];
    return after < before && [word, `${prefix}.${word}`].some(hadIt) && !passesOn(word, symbol, file);
  });
}

/**
 * Whether a write has brought a name that nothing explains. A word of a macro, or a var of a library without source,
 * mostly stands in other code too.
 */
function isStranger(symbol: CheckedSymbol, open: boolean, file: CheckedFile): boolean {
  const { name, macros, form, args, operand, role, start } = symbol;
  if (!file.written || !form.part.namespace.declared || MARKED.test(name) || !/^[a-z]/i.test(name))
    return false;
  const uses = file.references(name).filter((one) => !one.qualifier && one.role === role);
  const { before } = timesWritten(name, file);
  // Told once in a form, it is no news to a write that adds or drops a use.
  if (uses.find((one) => one.form.start === form.start)?.start !== start) return false;
  const isLost =
    before > 0 &&
    (file.wasAltered(`${form.part.namespace.name}/${name}`) ||
      (wasUnbound(name, file) && !passesOn(name, symbol, file)) ||
      wasReferred(symbol, file));
  const isElsewhere = (one: Reference) =>
    one.form.start !== form.start && !one.doubt?.includes('may bind') && !wasExchanged(one.start, file);
  const old = exchangesIn(file).find((one) => one.start === start)?.old;
  const isChanged = isLost || old !== undefined;
  // A name that was there has been judged, unless its definition went.
  if ((before > 0 && !isChanged) || (!isLost && uses.some(isElsewhere))) return false;
  const [macro] = macros;
  // At the top level a macro mostly declares something, in words of its own.
  const isFunction = macros.every((one) => !one.certain && /\/(?!def|with-|is$|[A-Z])/.test(one.name));
  const mayBeWord = operand && (!isFunction || form.node.forms[0]?.text === macro?.name);
  if (!isChanged && (mayBeWord || (macro && uses.length > 1))) return false;
  // A name that a macro is handed, and that the code after it uses, is being bound.
  if (
    !isLost &&
    operand &&
    args === undefined &&
    uses.some((one) => one.start > start && one.start < form.end)
  )
    return false;
  // A macro that is handed a name may have taken the place of its definition.
  if (
    mayBeSyntax(symbol, file) ||
    (mayBeWord &&
      old === undefined &&
      args === undefined &&
      macros.length === 1 &&
      form.node.forms[0]?.text === macro?.name)
  )
    return false;
  if (!isLost && isMacroWord(symbol, open, file)) return false;
  if (isLost || (args === undefined && !open)) return true;
  // Where names come unseen, a call is mostly of one of those, and so is a constant.
  const isLike =
    old !== undefined && (args === undefined ? /^[a-z]/.test(name) : nearestName(name, [old]) !== undefined);
  if (open && (!isLike || (before > 0 && args !== undefined))) return false;
  const calls = uses.filter((one) => file.text[one.start - 1] === '(').length;
  const isUsual = (file.matches(CALLED, 'project').get(name) ?? 0) > calls;
  // A name that the project defines lacks only its require.
  return (
    !isUsual ||
    (open ? args === undefined && !name.includes('-') : file.matches(DEFINED, 'project').has(name))
  );
}

export const unresolvedSymbol: LintRule = {
  id: 'unresolved-symbol',
  symbol(symbol, file) {
    const { name, lookup, form, runtime } = symbol;
    if (lookup.state !== 'unresolved' || symbol.mayBeBound || isNbbs(symbol, file) || isParking(symbol))
      return undefined;
    // Babashka imports more classes than the JVM does.
    if (isBabashkaScript(file) && isClassName(name)) return undefined;
    // What a macro is handed elsewhere is mostly a parameter there, so a write may still be told.
    const mayBeDefined = symbol.mayBeDefined(name);
    if (
      mayBeDefined &&
      !(symbol.args === undefined && wasExchanged(symbol.start, file) && isStranger(symbol, true, file))
    )
      return undefined;
    // A macro that makes a class is handed its name, and none binds one as a local.
    const isClass =
      runtime === 'clj' &&
      (symbol.role === 'class' ||
        (isClassName(name) && !symbol.operand && file.bundled.packageOf(name) !== undefined));
    const open = mayBeDefined || (!isClass && (form.isOpen() || refersUnread(symbol, file)));
    const sure = form.part.namespace.declared && !open && (isClass || symbol.macros.length === 0);
    const isAlone = !sure && !open && symbol.macros.length === 0 && isScript(form.part, file);
    // Unseen code hardly has a name that the same form binds.
    const isStray =
      !sure &&
      symbol.macros.length === 0 &&
      symbol.args === undefined &&
      form.locals().some((local) => local.name === name);
    if (isAlone || isStray || (!sure && isStranger(symbol, open, file))) {
      const cure = cureFor(symbol, file, nearestName(name, namesInScope(symbol, file)));
      return { message: `${name} seems to be unresolved: ${cure}`, subjects: [name] };
    }
    if (!sure && (mayBeSyntax(symbol, file) || !isLone(symbol, file))) return undefined;
    const near = nearestName(name, namesInScope(symbol, file));
    if (sure)
      return {
        level: 'error',
        key: `surely ${name}`,
        message: `unresolved symbol ${name}: ${cureFor(symbol, file, near)}`,
        subjects: [name],
      };
    if (!near || !isLikelySlip(symbol, near) || isMacroWord(symbol, open, file)) return undefined;
    // What a library brings in resembles core's names more often than this file's own.
    const isOwn =
      form.locals().some((local) => local.name === near) || (!form.isOpen() && form.part.vars.has(near));
    if (open && !isPlainSlip(name, near) && !(isOwn && slips(name, near) === 1 && !/\d/.test(name)))
      return undefined;
    return {
      message: `${name} seems to be unresolved: did you mean ${near}?`,
      subjects: [name],
    };
  },
};
