import type { Reference } from '../service.js';
import { isEvaluated, type NameUse, written } from '../walk/facts.js';
import type { PlacedDefinition, PlacedForm } from '../walk/file.js';
import { hiddenBy, type Resolver } from './resolver.js';

function doubtAbout(use: NameUse): string | undefined {
  if (use.role === 'quoted') return 'quoted';
  const macro = isEvaluated(use) ? hiddenBy(use) : undefined;
  return macro && `${written(macro.head)} may bind it`;
}

/** Where a form defines several names, this gives the first: the record, and not its constructor. */
function innermost(definitions: PlacedDefinition[], offset: number): PlacedDefinition | undefined {
  let found: PlacedDefinition | undefined;
  for (const definition of definitions) {
    const { start, end } = definition.form;
    if (start <= offset && offset < end && (!found || start > found.form.start)) found = definition;
  }
  return found;
}

export function referenceOf(resolver: Resolver, use: NameUse, form: PlacedForm): Reference {
  const { path, text } = resolver.file;
  const { name, role, impliedBy, around } = use;
  const by = form.start;
  const start = by + use.start;
  const end = start + name.length;
  return {
    path,
    start,
    end,
    name,
    qualifier: use.qualifier,
    token: { start: by + use.from, end: role === 'class' && text[end] === '.' ? end + 1 : end },
    role,
    targets: resolver.targets(use, form).slice(),
    doubt: doubtAbout(use),
    args: use.args,
    impliedBy: impliedBy && { start: by + impliedBy.start, end: by + impliedBy.end },
    destructured: use.manner === 'destructured',
    namespace: form.section.namespace.name,
    within: innermost(form.definitions, start),
    form: { start: by, end: form.end },
    dormant: around.dormant,
    platform: around.platform,
  };
}

/** A reference, with what helps to judge one whose meaning is unknown. */
export interface Use {
  reference: Reference;
  unresolved: Unresolved | undefined;
}

export interface Unresolved {
  /** A type hint, or a part of a longer symbol. */
  isIncidental: boolean;
  /** The macro around it that cannot be seen through. */
  macro: string | undefined;
  /** The namespaces from which it would come, if one had such a var. */
  origins: string[];
}

export function useOf(resolver: Resolver, use: NameUse, form: PlacedForm): Use {
  const reference = referenceOf(resolver, use, form);
  if (reference.targets.length > 0) return { reference, unresolved: undefined };
  const { call, platform } = use.around;
  const origins = [reference.namespace, ...form.section.mappings.wholly(use.name, platform)];
  const macro = call && written(call.head);
  return { reference, unresolved: { isIncidental: use.manner === 'incidental', macro, origins } };
}
