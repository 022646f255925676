import { munged } from 'replwright/plugin';
import type { Call, CheckedFile, JavaClass, JavaMember, Verdict } from 'replwright/services';

/** What some code asks of a class. */
export interface MemberUse {
  owner: JavaClass;
  /** `new` for a constructor. */
  name: string;
  way: 'static' | 'instance' | 'constructor';
  /** Written as `.-name`. */
  field: boolean;
  /** Without the receiver. Undefined where it is not called, or a macro may add some. */
  count: number | undefined;
  /** Set where the object may be of a subclass, on which Clojure would then look by reflection. */
  open?: 'hinted' | 'inferred';
}

/** Clojure reaches a protected member only where a proxy has made it public. */
export const isReached = ({ way, open }: MemberUse, member: JavaMember): boolean =>
  (member.public || open !== undefined) && member.static === (way === 'static');

export const namesakes = (use: MemberUse, owner = use.owner): JavaMember[] =>
  (owner.members.get(use.name) ?? []).filter((one) => isReached(use, one) && !(use.field && one.parameters));

/** The members that a use may mean, by their names and counts. */
export const overloads = (use: MemberUse, owner = use.owner): JavaMember[] =>
  namesakes(use, owner).filter(
    ({ parameters = [] }) => parameters.length === (use.count ?? parameters.length),
  );

export const isOnJvm = (call: Call, file: CheckedFile): boolean =>
  call.runtimes.includes('clj') && file.targets.includes('clj');

/** Undefined unless it calls a member of a class that can be read. */
export function memberUse(call: Call, file: CheckedFile): MemberUse | undefined {
  if (!/[./]|^new$/.test(call.head.text) && !call.parent?.head.text.startsWith('.')) return undefined;
  const { callee, receiver, sure, args } = call;
  if ((callee.kind !== 'member' && callee.kind !== 'constructor') || !isOnJvm(call, file)) return undefined;
  const count = sure ? args.length - (receiver ? 1 : 0) : undefined;
  if (callee.kind === 'constructor') {
    const owner = file.java.find(callee.class);
    return owner && { owner, name: 'new', way: 'constructor', field: false, count };
  }
  const about = { name: munged(callee.name), field: callee.field, count };
  if (callee.class) {
    const owner = file.java.find(callee.class);
    return owner && { ...about, owner, way: call.head.text.includes('/.') ? 'instance' : 'static' };
  }
  const type = receiver && sure ? file.typeOf(receiver, call.code) : undefined;
  const owner = type?.class ? file.java.find(type.class) : undefined;
  if (!type || !owner) return undefined;
  // The hint of a function's result was not written with this member in mind.
  const meaning = receiver && call.code.meaningOf(receiver);
  const isHinted =
    type.hinted && (receiver?.kind === 'meta' || (meaning?.kind === 'local' && meaning.binding.hint));
  const open = owner.final || type.exact ? undefined : isHinted ? 'hinted' : 'inferred';
  return { ...about, owner, way: 'instance', open };
}

/** Whether a newer Java than this machine's has what a use asks for. The program may well run on one. */
export function isInNewerJava(use: MemberUse, { java }: CheckedFile): boolean {
  const owners = use.way === 'constructor' ? [use.owner.name] : [...use.owner.ancestors];
  return owners.flatMap((name) => java.newest(name) ?? []).some((owner) => overloads(use, owner).length > 0);
}

/** Working code is often meant for another Java than the one on `PATH`, so only a write is told. */
export const needsNewerJava = (what: string, { java, written }: CheckedFile): Verdict | undefined =>
  written && { message: `${what} needs a newer Java than the ${java.version} that this machine has` };
