import { readFile, stat } from 'node:fs/promises';
import { literalPattern } from 'replwright/plugin';
import type { NameId } from 'replwright/services';
import { split, unique } from './names.js';
import { descendants, nodesAt } from './nodes.js';
import { firstLines, type Plan } from './plan.js';

const PROSE = /\.(md|markdown|adoc|org|rst)$/i;
const MAX_BYTES = 1024 * 1024;
const LISTED = 10;

/** A name that is not part of a longer one, but may have a dot and a member after it. */
export const nameOrOwner = (name: string): string =>
  `(?<![\\p{L}\\p{N}_*+!?<>=.$-])${literalPattern(name)}(?![\\p{L}\\p{N}_*+!?>-])`;

/** A name by itself. A dot that ends a sentence is no part of it. */
export const wholeName = (name: string): string => `${nameOrOwner(name)}(?!\\.\\p{Ll})`;

/** A plain word counts only where it is set as code. */
export const asCode = (name: string): string =>
  /^\p{L}+$/u.test(name) ? `(?<=[\`(/]|\\[\\[)${wholeName(name)}` : wholeName(name);

export interface Mentions {
  /** The source of a regular expression, for documents. */
  inProse: string;
  /** The same for all other text: a name that is too particular to be there by chance. */
  anywhere?: string;
  /** What each text has in which `anywhere` matches. */
  words: string[];
  /** The other things that go by the old name, and that a document may mean instead. */
  namesakes?: string[];
  /** Which files to look in. */
  covers?(path: string): boolean | undefined;
}

async function textOf(plan: Plan, path: string): Promise<string> {
  const source = plan.syntax.isClojure(path) && plan.project.file(path);
  if (source) return source.text;
  return stat(path)
    .then(({ size }) => (size > MAX_BYTES ? undefined : readFile(path)))
    .then((bytes) => (!bytes || bytes.includes(0) ? '' : bytes.toString()))
    .catch(() => '');
}

/** A file's text with only the lines of its docstrings left in. */
function docstringsOf(plan: Plan, path: string): string {
  const { text, definitions, namespaces } = plan.file(path);
  const inNsForms = namespaces.flatMap(
    ({ form }) => (form && nodesAt(plan.tree(path), form.start)[0]?.forms) ?? [],
  );
  const docs = [
    ...inNsForms.filter(({ kind }) => kind === 'string'),
    ...definitions.flatMap(({ doc }) => doc ?? []),
  ];
  return text.replace(/[^\n]+/g, (line, at: number) =>
    docs.some(({ start, end }) => start < at + line.length && at < end) ? line : '',
  );
}

/** Lists where the old name is still written after the edits: in documents, strings, comments and scripts. */
export async function noteMentions(
  plan: Plan,
  { inProse, anywhere, words, namesakes = [], covers }: Mentions,
): Promise<void> {
  const entries = await plan.entries();
  const analysed = new Set(plan.original.paths);
  const others = entries.filter(({ kind, path }) => kind === 'file' && !analysed.has(path));
  const [prose, rest] = [inProse, anywhere].map((source) => (source ? new RegExp(source, 'u') : undefined));
  const found = new Set<string>();
  const search = (path: string, text: string, pattern: RegExp) => {
    if (!pattern.test(text) || covers?.(path) === false) return;
    for (const [index, line] of text.split('\n').entries()) {
      const at = line.search(pattern);
      if (at < 0) continue;
      const from = Math.max(0, at - 60);
      const part = `${from > 0 ? '…' : ''}${line.slice(from, from + 140).trim()}${line.length > from + 140 ? '…' : ''}`;
      found.add(`${plan.workspace.display(path)}:${index + 1}: ${part}`);
    }
  };
  if (rest)
    for (const { path, text } of await plan.project.files(words, (text) => rest.test(text)))
      search(path, text, rest);
  for (const { path, after } of plan.revisions()) {
    if (after && prose?.test(after)) search(path, docstringsOf(plan, path), prose);
    await plan.pause();
  }
  for (const { path } of others) {
    const pattern = PROSE.test(path) ? prose : rest;
    if (pattern) search(path, await textOf(plan, path), pattern);
  }
  const caveat =
    namesakes.length > 0 ? `, where it may mean ${firstLines(namesakes, 3).join(' or ')} instead` : '';
  if (found.size > 0)
    plan.notes.add(
      [`Unsure: the old name is still written here${caveat}:`, ...firstLines([...found], LISTED)].join('\n'),
    );
}

/** Notes the symbols under `#_` that would mean one of some vars, since such code is often switched on again. */
export async function noteDiscarded(plan: Plan, ids: NameId[]): Promise<void> {
  for (const name of unique(ids.map((id) => split(id)[1])))
    for (const file of await plan.project.files([name, '#_'])) {
      const discards = plan
        .tree(file.path)
        .children.flatMap((top) => (top.text.includes(name) ? [...descendants(top)] : []))
        .filter(({ kind }) => kind === 'discard');
      for (const { kind, text, start } of discards.flatMap((discard) => [...descendants(discard)]))
        if (
          kind === 'symbol' &&
          split(text)[1] === name &&
          file.resolve(text, start).some((id) => ids.includes(id))
        )
          plan.doubt({ path: file.path, start }, 'under #_');
      await plan.pause();
    }
}
