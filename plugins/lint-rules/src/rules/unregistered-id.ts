import type { Call, CheckedFile, LintRule, SyntaxNode } from 'replwright/services';
import { resultsOf } from '../flow.js';
import { nameOfKey } from '../keys.js';
import { nearestName, suggestionOr } from '../spelling.js';

type Kind = 'event' | 'subscription';

/**
 * A call that registers something, up to its first argument. Projects wrap re-frame's, and keep their names.
 * re-frame.alpha has `(reg :sub id …)`.
 */
const REGISTRATION = /\([^\s()[\]]*(?:reg-|reg\s+:|register-|def-?(?:sub|event))[^\s()[\]]*\s+[^\s()[\]]*/;
/** A keyword, unless it starts a vector that is plainly dispatched or subscribed to. */
const MENTION = /:(?<!(?:dispatch(?:-sync)?|subscribe|:<-)\s{1,40}\[:|::)[^\s()[\]{}",;]+/;
const USER = /^re-frame\.(core|alpha)\/(dispatch|dispatch-sync|subscribe|reg-sub|reg-event-fx)$/;

interface Registered {
  /** As written. */
  keys: string[];
  names: Set<string>;
  /** Some are registered under an id that is computed. */
  isOpen: boolean;
}

/** What is derived from the project's matches lasts as long as they do. */
const registries = new WeakMap<object, Record<Kind, Registered>>();
const mentions = new WeakMap<object, Set<string>>();

function registered(kind: Kind, file: CheckedFile): Registered {
  const matches = file.matches(REGISTRATION, 'project');
  const having = (wanted: RegExp, other: RegExp) => {
    const calls = [...matches.keys()]
      .map((match) => match.replace(/reg\s+:/, 'reg-').split(/\s+/))
      .filter(([head = '']) => wanted.test(head) || !other.test(head));
    const keys = calls.flatMap(([, key]) => (key?.startsWith(':') ? key : []));
    const isOpen = calls.some(([head = '', key]) => wanted.test(head) && !key?.startsWith(':'));
    return { keys, names: new Set(keys.map(nameOfKey)), isOpen };
  };
  const [event, sub] = [/event|handler/, /sub/];
  const both = registries.get(matches) ?? {
    event: having(event, /sub|reg-(co)?fx/),
    subscription: having(sub, /event|reg-(co)?fx/),
  };
  registries.set(matches, both);
  return both[kind];
}

function isMentioned(name: string, file: CheckedFile): boolean {
  const matches = file.matches(MENTION, 'project');
  const names = mentions.get(matches) ?? new Set([...matches.keys()].map(nameOfKey));
  mentions.set(matches, names);
  return names.has(name);
}

/** The vectors that follow a keyword anywhere in a form. */
function vectorsAfter(key: string, { forms }: SyntaxNode): SyntaxNode[] {
  return forms.flatMap((form, at) => (forms[at - 1]?.text === key ? form : vectorsAfter(key, form)));
}

function usesIn({ id = '', node, args, code }: Call): [Kind, readonly SyntaxNode[]] | undefined {
  const name = USER.exec(id)?.[2];
  if (name === 'reg-sub') return ['subscription', vectorsAfter(':<-', node)];
  if (name === 'reg-event-fx')
    return ['event', vectorsAfter(':dispatch', node).flatMap((one) => resultsOf(code, one))];
  return name ? [name === 'subscribe' ? 'subscription' : 'event', args.slice(0, 1)] : undefined;
}

export const unregisteredId: LintRule = {
  id: 'unregistered-id',
  callees: ['dispatch', 'dispatch-sync', 'subscribe', 'reg-sub', 'reg-event-fx'],
  call(call, file) {
    const [kind, vectors = []] = usesIn(call) ?? [];
    return vectors.flatMap(({ kind: shape, forms: [key] }) => {
      const meaning = shape === 'vector' && key?.kind === 'keyword' ? call.code.meaningOf(key) : undefined;
      if (!kind || !key || meaning?.kind !== 'keyword') return [];
      const { keys, names, isOpen } = registered(kind, file);
      const name = nameOfKey(key.text);
      const [, namespace] = /^:(.+)\//.exec(meaning.id) ?? [];
      const isKnown = key.text.startsWith('::') || namespace ? names.has(name) : keys.includes(key.text);
      if (keys.length === 0 || isKnown || (isOpen && isMentioned(name, file))) return [];
      // A library registers under its own namespace, and re-frame itself registers `:flow`.
      const isOwn =
        (!namespace && name !== 'flow') ||
        keys.some((one) => one.startsWith(`:${namespace}/`)) ||
        file.parts.some((part) => part.namespace.name === namespace) ||
        (namespace !== undefined && file.required(namespace).some((path) => !path.includes('.jar')));
      if (!isOwn) return [];
      const near = keys.find((one) => nameOfKey(one) === name) ?? nearestName(name, names);
      const cure = suggestionOr(
        near && (near.startsWith(':') ? near : key.text.slice(0, -name.length) + near),
        `add a ${kind === 'event' ? 'reg-event-fx' : 'reg-sub'} for it`,
      );
      return {
        start: key.start,
        message: `nothing registers the ${kind} ${key.text}: ${cure}`,
        key: key.text,
      };
    });
  },
};
