import type { CheckedFile, CheckedForm, LintRule, Mistake, Reference } from 'replwright/services';
import { nameOfKey } from '../keys.js';
import { isSlip, letters } from '../spelling.js';
import { tokensIn } from '../written.js';

const KEYWORD = /::?[a-z][\w./?!*-]*/;
/** A key is also used by its name in `:keys`. */
const KEYS = /keys \[[^\]]{0,2000}/;
const COMMON = 2;
/** Two longer words are hardly one slip apart by chance. */
const LONG = 8;

type Counts = ReadonlyMap<string, number>;

/** What is derived from the project's matches lasts as long as they do. */
const derived = new WeakMap<Counts, Counts>();

/** How often each name stands in some matches, whatever its namespace. */
function namesIn(matches: Counts): Counts {
  const known = derived.get(matches);
  if (known) return known;
  const counts = new Map<string, number>();
  for (const [match, count] of matches)
    for (const name of match
      .replace(/^keys \[/, '')
      .split(/[\s,]+/)
      .map(nameOfKey))
      counts.set(name, (counts.get(name) ?? 0) + count);
  derived.set(matches, counts);
  return counts;
}

const countIn = (text: string, word: string) => text.split(word).length - 1;

/** `own` is how often the form has the name. A slip may have been copied, but then it is still far the rarer. */
function meantBy(name: string, own: number, file: CheckedFile): string | undefined {
  const nearby = namesIn(file.matches(KEYWORD, 'nearby'));
  const rare = nearby.get(name) ?? 0;
  const near = rare > own + 2 ? [] : [...nearby.keys()].filter((other) => isSlip(name, other));
  if (near.length === 0) return undefined;
  const [keywords, keys] = [
    namesIn(file.matches(KEYWORD, 'project')),
    namesIn(file.matches(KEYS, 'project')),
  ];
  const countOf = (word: string) => (keywords.get(word) ?? 0) + (keys.get(word) ?? 0);
  const count = countOf(name);
  return near.find((other) =>
    count <= own
      ? countOf(other) >= (name.length > LONG ? 1 : COMMON) * count
      : (letters(name) === letters(other) || count <= own + 1) && countOf(other) > 50 * count,
  );
}

/** A key in a namespace that no other key of the project has is a library's, as `:style/indent` is. */
function isForeign({ token }: Reference, file: CheckedFile): boolean {
  const written = file.text.slice(token.start, token.end);
  const [prefix] = /^:[^:/]+\//.exec(written) ?? [];
  const isSibling = (other: string) => other !== written && other.startsWith(prefix ?? '');
  return prefix !== undefined && ![...file.matches(KEYWORD, 'project').keys()].some(isSibling);
}

/** A key of the project's own that is read, though nothing else names it. */
function neverWritten(
  { name, role, targets: [id = ''], token }: Reference,
  form: CheckedForm,
  file: CheckedFile,
): string | undefined {
  const { text } = file;
  const written = text.slice(token.start, token.end);
  const isAliased =
    /^:\w/.test(written) && form.part.mappings.aliases.has(written.slice(1, -name.length - 1));
  const known = isAliased ? file.matches(KEYWORD, 'project') : undefined;
  if (known?.has(`:${written}`) && known.get(written) === countIn(form.node.text, written))
    return `nothing else in the project names ${written}: did you mean :${written}?`;
  const isRead = /\(($|(not)?= \S+ $)/.test(text.slice(Math.max(0, token.start - 60), token.start));
  const root = form.part.namespace.name.split('.')[0];
  if (!isRead || !id.startsWith(`:${root}.`) || countIn(text, written) > countIn(form.node.text, written))
    return undefined;
  const all = file.matches(KEYWORD, 'project');
  const isNamed = [...all].some(([one, count]) => one.endsWith(`/${name}`) && (one !== written || count > 1));
  if (isNamed || (namesIn(file.matches(KEYS, 'project')).has(name) && role !== 'auto-keyword'))
    return undefined;
  if (!/^::[^/]+$/.test(written))
    return all.has(`::${name}`) || countIn(form.node.text, written) > 1
      ? undefined
      : `nothing else in the project names ${written}: check its spelling`;
  const isSet =
    countIn(form.node.text, written) >
    countIn(form.node.text, `(${written}`) +
      countIn(form.node.text, `dissoc ${written}`) +
      Number(text[token.start - 1] !== '(');
  return !isSet && file.matches(KEYWORD, 'project').has(`:${name}`)
    ? `nothing in the project sets ${written}: did you mean :${name}?`
    : undefined;
}

const keywordsIn = (text = '') => text.match(new RegExp(KEYWORD, 'g')) ?? [];

/** The names of the keywords that a write has added or taken away. Any slip in the others is an old one. */
function changedNames({ written = [], replaced }: CheckedFile): Set<string> {
  const gains = new Map<string, number>();
  for (const { node } of written)
    for (const keyword of keywordsIn(node.text)) gains.set(keyword, (gains.get(keyword) ?? 0) + 1);
  for (const keyword of keywordsIn(replaced)) gains.set(keyword, (gains.get(keyword) ?? 0) - 1);
  return new Set([...gains].flatMap(([keyword, gain]) => (gain === 0 ? [] : nameOfKey(keyword))));
}

const changes = new WeakMap<CheckedFile, Set<string>>();

export const misspeltKeyword: LintRule = {
  id: 'misspelt-keyword',
  onlyWhenWritten: true,
  form(form, file) {
    const names = changes.get(file) ?? changedNames(file);
    changes.set(file, names);
    const counts = new Map<string, number>();
    for (const name of keywordsIn(form.node.text).map(nameOfKey))
      if (name.length > 3 && names.has(name)) counts.set(name, (counts.get(name) ?? 0) + 1);
    return [...counts].flatMap(([name, own]): Mistake[] => {
      const use = form.references(name).find(({ role, dormant }) => role.endsWith('keyword') && !dormant);
      if (!use) return [];
      // A key that is named after its value is spelt as that is, and a name with a dot is markup.
      const isMeant =
        name.includes('.') ||
        tokensIn(file.text.slice(use.token.end, use.token.end + name.length + 40))[0] === name;
      const meant = isMeant || isForeign(use, file) ? undefined : meantBy(name, own, file);
      const message = meant
        ? `${name} is one slip from a keyword that the project uses: did you mean ${meant}?`
        : neverWritten(use, form, file);
      return message ? [{ start: use.token.start, message }] : [];
    });
  },
};
