import type { Call, Defined, NameId, Reference, SyntaxNode } from 'replwright/services';
import { noteDiscarded } from '../mentions.js';
import { groupBy, split, unique } from '../names.js';
import type { Plan } from '../plan.js';
import { ChosenModules } from '../reach.js';
import { notDefined, subjectOf } from '../subject.js';
import type { Snippet } from '../template/snippet.js';
import { checkUnreadable } from '../verify.js';
import { usesInMacro } from './macros.js';
import { pastingsOf } from './pasting.js';
import { Obstacle } from './rewriter.js';
import { definitionOf, type Site } from './site.js';

/** A var of the project, with all that defines and uses it. */
export interface Subject {
  id: NameId;
  /** Those that give it a value, once each. */
  definitions: Defined[];
  /** Once for each place. */
  references(): Promise<Reference[]>;
}

const onceEach = <Place extends { path: string; start: number }>(places: Place[]): Place[] => [
  ...new Map(places.map((one) => [`${one.path} ${one.start}`, one])).values(),
];

export async function subjectNamed(plan: Plan, symbol: string, path?: string): Promise<Subject> {
  const id = await subjectOf(plan, symbol);
  if (id.startsWith(':') || !id.includes('/'))
    throw plan.refusal(`${id} is no var. Give a function as ns/name.`);
  const all = (await plan.project.definitions(id)).filter(({ makesVar, dormant }) => makesVar && !dormant);
  const origin = all.find(({ kind }) => kind === 'export')?.origin;
  if (origin) throw plan.refusal(`${id} only re-exports ${origin}. Give that as symbol.`);
  const given = all.filter(({ kind }) => kind !== 'declaration');
  if (given.length === 0 && all[0])
    throw plan.refusal(
      `${id}, at ${plan.atLine(all[0])}, is only declared or nil, so it gets its value elsewhere.`,
    );
  if (given.length === 0) throw await notDefined(plan, id);
  const [namespace, name] = split(id);
  const pathsOf = (places: { path: string }[]) => places.map((place) => place.path);
  const isAmbiguous = unique(pathsOf(given).map((one) => plan.analysis.modules.of(one)?.folder)).length > 1;
  const holding = pathsOf(await plan.project.namespaces(namespace));
  const choice = new ChosenModules(plan, id, pathsOf(given), holding, isAmbiguous ? path : undefined);
  for (const file of await plan.project.files([name, namespace])) if (file.problem) plan.open(file.path);
  await noteDiscarded(plan, [id]);
  const references = async () => {
    const uses = await plan.usesOf(id);
    await checkUnreadable(plan, [name, ...namespace.split(/[.-]/)]);
    return onceEach(choice.select(uses));
  };
  return {
    id,
    definitions: [
      ...groupBy(choice.select(given), ({ path: file, form }) => `${file} ${form.start}`).values(),
    ].flatMap((same) => same.slice(0, 1)),
    references,
  };
}

/** How a symbol is used. */
export interface Use {
  /** The symbol, with the `#'` before it if it has one. */
  node: SyntaxNode;
  /** Whether that gives the var, and not its value. */
  isVar: boolean;
  /** The call whose head it is. */
  call: Call | undefined;
  /** Otherwise, the call that is given it. */
  holder: { call: Call; index: number } | undefined;
}

/** As in `some->`, `if->>` and `-<>`, but not `->Box` or `str->int`. */
const isThreading = (name: string) => /(->>?|-<>>?|-\?>>?|doto)[*!?]?$/.test(name);

const CALLS_ITS_ARGUMENT =
  /^clojure\.core\/(apply|partial|comp|juxt|(map|filter)v?|mapcat|remove|keep|reduce(-kv)?|run!|some|every\?|sort-by|group-by|swap!|update(-in)?)$/;

/** The macros of these namespaces evaluate their arguments as they are. */
const isPlainMacro = ({ id = '', head }: Call) =>
  /^(clojure|cljs)\.(core(\.async)?|test)\//.test(id) || /^thrown(-with-msg)?\?$/.test(head.text);

export function useAt(site: Site): Use {
  const [symbol, outer, outermost] = site.around as [SyntaxNode, ...SyntaxNode[]];
  const isQuotedVar = outer?.kind === 'var' || (outer?.forms.length === 2 && outer.forms[0]?.text === 'var');
  const node = outer && isQuotedVar ? (outermost?.kind === 'deref' ? outermost : outer) : symbol;
  const call = site.calls.find(({ head }) => head.start === node.start);
  const holder = call ? undefined : site.codes[0]?.argumentOf(node);
  return { node, isVar: node !== symbol && node.kind !== 'deref', call, holder };
}

/** Refuses a use that a macro around it may thread a value into, unseen. */
export function checkUnthreaded(plan: Plan, site: Site, { node, call }: Pick<Use, 'node' | 'call'>): void {
  const form = call?.node ?? node;
  const outer = site.codes[0]?.callAround(form);
  const index = outer?.node.forms.findIndex(({ bare }) => bare.start === form.start) ?? -1;
  if (!outer || call?.threaded || index < 1) return;
  const isStepOfTemplate = (use: Site) =>
    use.calls.some((one) => one.threaded && one.node.start === use.start);
  const isOpaque = outer.quoted || (call ? call.placement === 'operand' : !outer.coreForm);
  const isStep = (name: string, isLater: boolean) => isLater && isThreading(name) && !name.endsWith('as->');
  const isThreadedByTemplate = ({ around: [, unquote, list] }: Site) =>
    Boolean(unquote?.kind.startsWith('unquote')) &&
    isStep(list?.forms[0]?.text ?? '', list?.forms[1] !== unquote);
  if (
    (isOpaque && isStep(outer.head.text, index > 1 || Boolean(outer.threaded))) ||
    pastingsOf(site, form).some(isStepOfTemplate) ||
    usesInMacro(plan, site, outer, form).uses.some(isThreadedByTemplate)
  )
    throw new Obstacle(`${outer.head.text} may thread a value into this call. Write the call out first:`);
}

/** Whether a macro that cannot be seen through is given a form directly, and so may read it as anything. */
export const isOperand = ({ placement, parent, macros }: Call): boolean =>
  placement === 'operand' && Boolean(macros[0]?.certain) && !(parent && isPlainMacro(parent));

const COMPARING = /^clojure\.core\/(=|not=|identical\?|meta|add-tap|remove-tap|class|type|instance\?)$/;
const LOOKING_UP = /^clojure\.core\/(contains\?|disj|dissoc|get|find)$/;
/** These find a listener by the object that was added. */
const UNLISTENING = /(remove\w*(listener|handler|observer)|unlisten|unsubscribe|unregister)\w*!?$|^\.off$/i;

/** Whether a call needs the very object that it is given. */
function goesByIdentity({
  call: { id = '', head, receiver },
  index,
}: {
  call: Call;
  index: number;
}): boolean {
  if (receiver && index === 0)
    return !/^\.?(invoke|applyTo|call|apply|matcher|split|pattern|test|exec)$/.test(head.text);
  return COMPARING.test(id) || (index === 1 && LOOKING_UP.test(id)) || UNLISTENING.test(head.text);
}

/** Refuses a use as a value where another expression of the same behaviour would not do. */
export function checkValue(plan: Plan, site: Site, use: Use): void {
  const { node, holder } = use;
  const outer = site.codes[0]?.callAround(node);
  const isKey = (one: SyntaxNode | undefined) =>
    one?.kind === 'set' ||
    (one?.kind === 'map' && one.forms.findIndex(({ start }) => start === node.start) % 2 === 0);
  const parent = site.around[site.around.indexOf(node) + 1];
  if (isRebound(site, node))
    throw new Obstacle(`${outer?.head.text} gives it another value here. Change that place by hand first:`);
  if (isKey(parent) || (holder && goesByIdentity(holder)))
    throw new Obstacle('its identity matters here. Give that place a function of its own first:');
  // A var in a table of handlers is there to be called.
  if (use.isVar && parent?.kind !== 'map' && !CALLS_ITS_ARGUMENT.test(holder?.call.id ?? ''))
    throw new Obstacle(
      'the var itself is passed on here, so its callers cannot be seen. Pass a fn that calls it first:',
    );
  checkNameless(plan, site, use);
}

/** Refuses a use as a value where the name itself may matter. */
export function checkNameless(plan: Plan, site: Site, use: Use): void {
  const { node, holder } = use;
  const parent = site.around[site.around.indexOf(node) + 1];
  if (parent?.kind === 'quote' || (parent?.kind === 'syntax-quote' && site.inTemplate))
    throw new Obstacle('it is named here, to be looked up later. Name a function that calls it there first:');
  checkUnthreaded(plan, site, use);
  if (holder?.call.quoted && holder.index === 0 && /(^|\/)(def\w*-?|declare)$/.test(holder.call.head.text))
    throw new Obstacle(
      `the template of a macro gives its name to ${holder.call.head.text}. Write that form out first:`,
    );
  const { id, head } = holder?.call ?? {};
  const isMacro =
    id && (definitionOf(plan, id, site.file)?.kind === 'macro' || /\/(def|import-|doc$|source$)/.test(id));
  if (holder && isMacro && !isPlainMacro(holder.call))
    throw new Obstacle(`the macro ${head?.text} is given its name. Give it a fn that calls it first:`);
}

/** Whether `condp` would take some code in the place of a node for its own `:>>`. */
export const isArrowOfCondp = (site: Site, node: SyntaxNode, { text }: Snippet): boolean =>
  text.includes(':>>') && /(^|\/)condp$/.test(site.codes[0]?.callAround(node)?.head.text ?? '');

/** Whether the symbol at a place is the name in spec's `fdef` or in Malli's `=>`. */
export const isSpecified = ({ around: [node, form] }: Site): boolean =>
  form?.forms[1] === node && /(^|\/)(fdef|=>)$/.test(form?.forms[0]?.text ?? '');

/** Whether `with-redefs`, `binding` or `set!` gives the var another value here. */
export function isRebound(site: Site, node: SyntaxNode): boolean {
  const outer = site.codes[0]?.callAround(node);
  const [first] = outer?.args ?? [];
  if (!outer || !first) return false;
  if (outer.head.text === 'set!') return first.start === node.start;
  const isName = first.forms.findIndex(({ start }) => start === node.start) % 2 === 0;
  return isName && /(^|\/)(binding|with-(dynamic-)?redefs)$/.test(outer.head.text);
}
