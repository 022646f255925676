import { NOWHERE, plain, signatureOf } from '../queries/walk.js';
import type { NameId } from '../service.js';
import { makesVar, setsUp } from '../walk/facts.js';
import type { PlacedForm, WalkedFile } from '../walk/file.js';
import { CORE, munged } from '../walk/names.js';

/** What a write changed in one file, as far as findings can tell. */
export interface Difference {
  /** The forms whose findings may differ, before and after. */
  before: PlacedForm[];
  after: PlacedForm[];
  /** The vars whose users elsewhere may have been broken. */
  altered: NameId[];
  added: Set<NameId>;
}

/** The forms of two versions, but for those that they share at either end. */
function middles(one: PlacedForm[], other: PlacedForm[]): [PlacedForm[], PlacedForm[]] {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && one[head]?.walked === other[head]?.walked) head++;
  while (head + tail < most && one.at(-1 - tail)?.walked === other.at(-1 - tail)?.walked) tail++;
  return [one.slice(head, one.length - tail), other.slice(head, other.length - tail)];
}

/** The forms that only one side has, and what they define: how, and after how many of the shared forms. */
function ownPart(own: PlacedForm[], other: PlacedForm[]) {
  const shared = new Set(other.map(({ walked }) => walked));
  const forms: PlacedForm[] = [];
  const order: PlacedForm['walked'][] = [];
  const signatures = new Map<NameId, string>();
  const places = new Map<NameId, number>();
  for (const form of own) {
    if (shared.has(form.walked)) order.push(form.walked);
    else forms.push(form);
    for (const definition of shared.has(form.walked) ? [] : form.definitions.filter(makesVar)) {
      // A protocol's implementations depend on its methods.
      for (const id of definition.owner ? [definition.id, definition.owner] : [definition.id])
        signatures.set(id, `${signatures.get(id) ?? ''}${signatureOf(definition)}`);
      if (!places.has(definition.id)) places.set(definition.id, order.length);
    }
  }
  return { forms, order, signatures, places };
}

/** From the new name of each namespace that a write has only renamed, to its old one. */
export type Renames = ReadonlyMap<string, string>;

/** The new name of a file's one namespace and its old one, if nothing else differs. */
export function renameIn(before: WalkedFile, after: WalkedFile): [fresh: string, old: string] | undefined {
  const nameOf = ({ sections: [only, other] }: WalkedFile) => (other ? undefined : only?.namespace.name);
  const [fresh, old] = [nameOf(after), nameOf(before)];
  if (!fresh || !old || fresh === old) return undefined;
  const [longer, shorter] = fresh.length > old.length ? [fresh, old] : [old, fresh];
  // Lines that were aligned to the name have shifted with it.
  const spelt = ({ text }: WalkedFile) => text.replaceAll(longer, shorter).replace(/\n +/g, '\n');
  return spelt(after) === spelt(before) ? [fresh, old] : undefined;
}

/** All that a file's one `ns` form sets up but its libraries, and each of those by what it is. */
function setUpOf(file: WalkedFile | undefined, renames?: Renames) {
  const [section, other] = file?.sections ?? [];
  if (!section?.namespace.declared || other) return undefined;
  const { name, metadata, imports, loads, requires } = section.namespace;
  const placeless = (item: object) => ({ ...item, ...NOWHERE });
  return {
    rest: JSON.stringify([name, plain(metadata), imports.map(placeless), loads, section.makesNames]),
    libraries: new Map(
      requires.map((one) => {
        const namespace = renames?.get(one.namespace) ?? one.namespace;
        return [JSON.stringify([{ ...placeless(one), namespace }, ...one.refers]), one];
      }),
    ),
  };
}

/** The names and qualifiers that a new `ns` form gives another meaning. Undefined where it may be any. */
function remapped(
  before: WalkedFile | undefined,
  after: WalkedFile | undefined,
  renames: Renames,
): Set<string> | undefined {
  const [old, fresh] = [setUpOf(before), setUpOf(after, renames)];
  if (!old || old.rest !== fresh?.rest) return undefined;
  const changed = [...old.libraries, ...fresh.libraries].flatMap(([key, library]) =>
    old.libraries.has(key) && fresh.libraries.has(key) ? [] : library,
  );
  if (changed.some(({ refersAll, namespace }) => refersAll || namespace === CORE)) return undefined;
  // An alias of a renamed namespace reaches the same vars as before, but its full names do not.
  const inFull = [...changed.map(({ namespace }) => namespace), ...[...renames].flat()];
  return new Set([
    ...inFull.flatMap((namespace) => [namespace, munged(namespace)]),
    ...changed.flatMap(({ namespace, alias = namespace, refers }) => [alias, ...refers.keys()]),
  ]);
}

export function differenceOf(
  before: WalkedFile | undefined,
  after: WalkedFile | undefined,
  renames: Renames,
): Difference {
  const [was, is] = middles(before?.forms ?? [], after?.forms ?? []);
  const [old, fresh] = [ownPart(was, is), ownPart(is, was)];
  const ids = [...new Set([...old.signatures.keys(), ...fresh.signatures.keys()])];
  const changed = ids.filter((id) => old.signatures.get(id) !== fresh.signatures.get(id));
  const namespacesOf = (file: WalkedFile | undefined) =>
    file?.sections.map(({ namespace }) => namespace.name).join();
  const renamed = namespacesOf(before) !== namespacesOf(after);
  const altered = renamed
    ? (before?.definitions.filter(makesVar).map(({ id }) => id) ?? [])
    : changed.filter((id) => old.signatures.has(id));
  const added = new Set(ids.filter((id) => !old.signatures.has(id)));
  const reordered = old.order.some((walked, index) => walked !== fresh.order[index]);
  const setUps = [...old.forms, ...fresh.forms].filter(({ walked }) => setsUp(walked.facts));
  const isAtTop = setUps.every(({ index }) => index === 0);
  const words = setUps.length === 0 ? new Set<string>() : isAtTop && remapped(before, after, renames);
  if (reordered || !words) return { before: before?.forms ?? [], after: after?.forms ?? [], altered, added };
  const moved = ids.filter((id) => old.places.get(id) !== fresh.places.get(id));
  const names = new Set([...changed, ...moved].map((id) => id.slice(id.indexOf('/') + 1)));
  const isTouched = ({ walked }: PlacedForm) =>
    walked.facts.uses.some(
      ({ name, qualifier = '' }) => names.has(name) || words.has(name) || words.has(qualifier),
    );
  const affected = (file: WalkedFile | undefined, own: PlacedForm[]) =>
    names.size + words.size === 0 ? own : [...new Set([...own, ...(file?.forms.filter(isTouched) ?? [])])];
  return { before: affected(before, old.forms), after: affected(after, fresh.forms), altered, added };
}

export const formsUsing = (file: WalkedFile | undefined, names: ReadonlySet<string>): PlacedForm[] =>
  file?.forms.filter(({ walked }) => walked.facts.uses.some(({ name }) => names.has(name))) ?? [];
