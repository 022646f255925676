import type { Defined, FileAnalysis, ReplDialect, Syntax } from 'replwright/services';
import type { SymbolFacts } from './symbol-reply.js';

const NOT_LOADED = 'not loaded, so read from its source';

/** The vars that loading a file would make in a REPL of this dialect. */
export const varsOf = ({ definitions }: FileAnalysis, { features }: ReplDialect): Defined[] =>
  definitions.filter(
    ({ makesVar, dormant, platform = ':default' }) =>
      makesVar && !dormant && [':default', ...features].includes(platform),
  );

const written = (file: FileAnalysis, form: Defined['form']) => ({
  line: file.position(form.start).line,
  source: file.text.slice(form.start, form.end),
});

/** A loaded var's form. The file may have been edited since, so the REPL's `line` only chooses among namesakes. */
export function sourceOf(name: string, line: number | undefined, file: FileAnalysis, vars: Defined[]) {
  const namesakes = vars.filter((one) => one.name === name).map(({ form }) => written(file, form));
  // A macro that the analysis cannot see through may define anything.
  const opaque = file.forms
    .filter(({ start, end }) => !vars.some(({ form }) => form.start >= start && form.end <= end))
    .map((form) => written(file, form))
    .filter(({ source }) => source.includes(name));
  return [...namesakes, ...opaque].find((one) => one.line === line) ?? namesakes.at(-1);
}

/** Of a namespace, or of `name` in it. Loading would run its code, which a look-up must never do. */
export function factsFromSource(
  ns: string,
  name: string | undefined,
  file: FileAnalysis,
  vars: Defined[],
  syntax: Syntax,
): SymbolFacts {
  if (!name) {
    const { form, metadata } = file.namespaces.find((one) => one.name === ns) ?? {};
    const third = form && syntax.parse(written(file, form).source).forms[0]?.bare.forms[2];
    const doc = third?.kind === 'string' ? syntax.toData(third) : metadata?.doc;
    const publics = [...new Set(vars.filter((one) => !one.private).map((one) => one.name))].sort();
    return { name: ns, traits: ['namespace', NOT_LOADED], doc: doc ? String(doc) : undefined, publics };
  }
  const found = vars.findLast((one) => one.name === name);
  if (!found) return { near: vars.map(({ id }) => id) };
  const { id, kind, arities, form } = found;
  const doc = found.doc
    ? syntax.readEdn(file.text.slice(found.doc.start, found.doc.end))
    : found.metadata.doc;
  return {
    name: id,
    traits: [...(kind === 'macro' ? ['macro'] : []), ...(found.private ? ['private'] : []), NOT_LOADED],
    doc: doc ? String(doc) : undefined,
    arglists: arities && `(${arities.map(({ text }) => text).join(' ')})`,
    file: file.path,
    ...written(file, form),
  };
}
