import type { CheckedFile, LintRule, Reference } from 'replwright/services';
import { slips } from '../spelling.js';
import { type Exchange, exchangesIn, timesWritten, tokensIn } from '../written.js';

/** A name without its namespace, wherever it stands: a key may be set as a keyword and read as a local or a string. */
const NAME = /[^\s,()[\]{}@~^`"';:/.#-][^\s,()[\]{}@~^`"';:/.#]*/;
/** A keyword, a member, a qualified name, or a string that is a name. No compiler checks their spelling. */
const UNCHECKED = /^(:|\.-?\w|"[a-z][\w./-]*"$|[a-z][\w.-]*[./])/i;

/** The last part of a word that another word lacks, or else its very last. */
function nameOf(word: string, other: string): string {
  const [own = [], others = []] = [word, other].map(
    (one): string[] => one.match(new RegExp(NAME, 'g')) ?? [],
  );
  return (
    (/^:|^"/.test(word) ? undefined : own.findLast((part) => !others.includes(part))) ?? own.at(-1) ?? ''
  );
}

const plain = (word: string) => word.replace(/[-_./]/g, '').toLowerCase();

const isKey = (use: Reference | undefined) => use?.role.endsWith('keyword') ?? false;

const countIn = ({ text }: CheckedFile, word: string) => tokensIn(text).filter((one) => one === word).length;

/** A key that has lost or changed its namespace here, while the rest of the file has it as it was. */
function requalified(
  { name, targets: [id], start }: Reference,
  old: string,
  file: CheckedFile,
): string | undefined {
  const others = file.references(name).filter((one) => isKey(one) && one.start !== start);
  const isOld = ({ token }: Reference) =>
    old.endsWith('keys') || file.text.slice(token.start, token.end) === old;
  const usual = others.some(({ targets }) => targets[0] === id) ? undefined : others.find(isOld);
  return usual && `this write made this key ${id}, but the rest of this file has ${usual.targets[0]}`;
}

function doubtAbout({ word, old, start }: Exchange, file: CheckedFile): string | undefined {
  const [name, oldName] = [nameOf(word, old), nameOf(old, word)];
  const uses = file.formAt(start)?.references() ?? [];
  const use = uses.find(({ token }) => token.start === start);
  const [runtime = 'clj'] = file.runtimes;
  if (use?.dormant || (use?.role === 'code' && file.lookUp(use.targets[0] ?? '', runtime).state === 'var'))
    return undefined;
  if (name === 'keys' && oldName === 'keys') {
    const key = uses.find((one) => one.start > start && one.destructured);
    return key && requalified(key, old, file);
  }
  const own = timesWritten(word, file);
  if (old === `:${word}` && !use && own.before > 0)
    return `this write took the colon from ${old}, so it is now the local ${word}`;
  const isRespelt = isKey(use) && plain(word) === plain(old);
  if (name === oldName)
    return use && isKey(use) && old.startsWith(':') ? requalified(use, old, file) : undefined;
  if (!(isKey(use) || UNCHECKED.test(word)) || /\d/.test(name + oldName) || name.length < 3) return undefined;
  if (word[0] !== old[0] && /[:"]/.test(`${word[0]}${old[0]}`)) return undefined;
  const isNear = isRespelt || slips(name, oldName) <= (name.length < 5 ? 1 : 2);
  const isSibling = use?.qualifier !== undefined && old.replace(/^:*/, '').startsWith(`${use.qualifier}/`);
  const isRead = isKey(use) && (file.text[start - 1] === '(' || isSibling);
  if (!(isNear || isRead) || own.before > 0 || countIn(file, word) > own.after) return undefined;
  if (isKey(use) && isNear && countIn(file, old) > 0)
    return `this write changed ${old} to ${word}, but the rest of this file still has ${old}`;
  const all = file.matches(NAME, 'project');
  return (all.get(name) ?? 0) <= own.after && all.has(oldName)
    ? `this write changed ${old} to ${word}, but other code has ${oldName} and none has ${name}`
    : undefined;
}

/** A name that was changed in one place alone is a slip, or a renaming that is not finished. */
export const halfRenamed: LintRule = {
  id: 'half-renamed',
  onlyWhenWritten: true,
  file: (file) =>
    exchangesIn(file).flatMap((exchange) => {
      const message = doubtAbout(exchange, file);
      return message ? { start: exchange.start, message } : [];
    }),
};
