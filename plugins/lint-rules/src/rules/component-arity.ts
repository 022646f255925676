import { accepts, counted, splitSymbol } from 'replwright/plugin';
import type {
  Arity,
  CheckedFile,
  CheckedSymbol,
  Defined,
  LintRule,
  Mistake,
  Verdict,
} from 'replwright/services';
import { calledWith, describeArities } from '../arities.js';
import { type ComponentUse, componentsIn } from '../hiccup.js';
import { parametersOf } from '../parameters.js';

/** JavaScript makes a missing argument nil, and components count on that for their options. */
const OPTIONAL = /^[_{]|^(props|opts|options|attrs|children|style)$|\?$/;

const givenWrongly = (id: string, args: number, arities: readonly Arity[]) =>
  `the component ${id} is given ${counted(args, 'argument')} but takes ${describeArities(arities)}`;

/** A component that returns a function or a class hands all its arguments on to that. */
function rendersAtOnce(id: string, file: CheckedFile): boolean {
  const definition = file.parts
    .flatMap(({ vars }) => vars.get(splitSymbol(id)[1]) ?? [])
    .find((one) => one.id === id);
  const last = definition && file.formAt(definition.start)?.node.forms.at(-1);
  const result = last?.forms[0]?.text === 'let' ? last.forms.at(-1) : last;
  return result?.kind === 'vector';
}

/** Whether another form gives a component too few arguments as well, which shows that they are optional. */
function isLeftShortElsewhere({ id, node }: ComponentUse, required: number, file: CheckedFile): boolean {
  const own = file.formAt(node.start);
  const others = new Set(file.references(splitSymbol(id)[1]).map(({ start }) => file.formAt(start)));
  return [...others]
    .flatMap((form) => (form && form !== own ? form.code() : []))
    .some((code) => componentsIn(code, file).some((use) => use.id === id && use.args.length < required));
}

function mistakeIn(use: ComponentUse, file: CheckedFile): Mistake[] {
  const { id, args, node } = use;
  const found = file.lookUp(id, 'cljs');
  const arities = found.state === 'var' ? found.arities : undefined;
  if (!arities?.[0] || id.startsWith('clojure.') || accepts(arities, args.length)) return [];
  const { required, text } = arities[0];
  const isHarmless =
    arities.length === 1 &&
    (args.length > required
      ? !rendersAtOnce(id, file)
      : OPTIONAL.test(parametersOf(text, file)[args.length]?.text ?? '') ||
        (!file.wasAltered(id) && isLeftShortElsewhere(use, required, file)));
  const message = givenWrongly(id, args.length, arities);
  return isHarmless ? [] : [{ start: node.start, message, subjects: [id] }];
}

/** Rum gives the first parameter of `defcs` and `defcc` its value. */
function aritiesOfComponent({ definer, arities }: Defined): Arity[] | undefined {
  if (/(^|\/)(defc|defn-?)$/.test(definer)) return arities;
  const isStateful = /(^|\/)defc[sc]$/.test(definer) && arities?.every(({ required }) => required > 0);
  return isStateful ? arities?.map((one) => ({ ...one, required: one.required - 1 })) : undefined;
}

/** A component that Rum's `defc` or its like defines is called as a function, with just its parameters. */
function mistakeInCall(symbol: CheckedSymbol, file: CheckedFile): Verdict | undefined {
  const { args, lookup, name } = symbol;
  if (args === undefined || lookup.state !== 'var' || lookup.arities || symbol.operand) return undefined;
  const [namespace = ''] = splitSymbol(lookup.id);
  const [definition, other] = namespace.startsWith('clojure.')
    ? []
    : file
        .partsOf(namespace)
        .flatMap(({ vars }) => vars.get(name) ?? [])
        .filter(({ kind }) => kind !== 'declaration');
  const arities = definition && aritiesOfComponent(definition);
  if (!arities || other || symbol.mayBeBound || accepts(arities, args)) return undefined;
  const isComponent = !definition.definer.includes('defn');
  // Such a macro may add an arity, which other calls then show.
  const isUsual = () =>
    file.references(name).some((one) => one.args === args && one.token.start !== symbol.start);
  if (!isComponent && (definition.exact || !file.written || isUsual())) return undefined;
  return {
    message: isComponent
      ? givenWrongly(lookup.id, args, arities)
      : `${calledWith(lookup.id, args)} but its ${definition.definer} lists ${describeArities(arities)}`,
    subjects: [lookup.id],
    key: `${name} ${args} ${describeArities(arities)}`,
  };
}

export const componentArity: LintRule = {
  id: 'component-arity',
  symbol: mistakeInCall,
  form: (form, file) =>
    file.runtimes.includes('cljs')
      ? form.code().flatMap((code) => [...componentsIn(code, file)].flatMap((use) => mistakeIn(use, file)))
      : undefined,
};
