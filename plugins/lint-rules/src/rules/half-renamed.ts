import type { CheckedFile, LintRule, Reference } from 'replwright/services';
import { slips } from '../spelling.js';
import { type Exchange, exchangesIn, timesWritten, tokensIn } from '../written.js';

/** A name without its namespace, wherever it stands: a key may be set as a keyword and read as a local or a string. */
const NAME = /[^\s,()[\]{}@~^`"';:/.#-][^\s,()[\]{}@~^`"';:/.#]*/;
/** One word of a name such as `on-click` or `setColor`. The project's own words serve as a dictionary. */
const WORD = /[A-Za-z][a-z]{2,}/;
/** A keyword, a member, a qualified name, or a string that is a name. No compiler checks their spelling. */
const UNCHECKED = /^(:|\.-?\w|"[a-z][\w./-]*"$|[a-z][\w.-]*[./])/i;

/** The last part of a text that another lacks, or else its very last. */
function partOf(text: string, other: string, part: RegExp): string {
  const [own = [], others = []] = [text, other].map(
    (one): string[] => one.match(new RegExp(part, 'g')) ?? [],
  );
  return own.findLast((one) => !others.includes(one)) ?? own.at(-1) ?? '';
}

const plain = (word: string) => word.replace(/[-_./:"]/g, '').toLowerCase();
const isKey = (use: Reference | undefined): use is Reference => use?.role.endsWith('keyword') ?? false;
const countIn = ({ text }: CheckedFile, word: string) => tokensIn(text).filter((one) => one === word).length;

/** A key that has gained or lost its second colon here, while the rest of the file has it as it was. */
function requalified({ name, targets: [id], start }: Reference, old: string, file: CheckedFile) {
  const others = file.references(name).filter((one) => isKey(one) && one.start !== start);
  const isOld = ({ token }: Reference) =>
    old.endsWith('keys') || file.text.slice(token.start, token.end) === old;
  const usual = others.some(({ targets }) => targets[0] === id) ? undefined : others.find(isOld);
  return usual && `this write made this key ${id}, but the rest of this file has ${usual.targets[0]}`;
}

function unheardOf({ word, old }: Exchange, part: RegExp, file: CheckedFile): string | undefined {
  const [fresh, usual] = [partOf(word, old, part), partOf(old, word, part)];
  const all = file.matches(part, 'project');
  return fresh !== usual &&
    fresh.length > 2 &&
    all.has(usual) &&
    (all.get(fresh) ?? 0) <= timesWritten(word, file).after
    ? `this write changed ${old} to ${word}, but other code has ${usual} and none has ${fresh}`
    : undefined;
}

function doubtAbout(exchange: Exchange, file: CheckedFile): string | undefined {
  const { word, old, start } = exchange;
  const uses = file.formAt(start)?.references() ?? [];
  const use = uses.find(({ token }) => token.start === start);
  const isVar =
    use?.role === 'code' && file.lookUp(use.targets[0] ?? '', file.runtimes[0] ?? 'clj').state === 'var';
  const own = timesWritten(word, file);
  // A namespace that is required in the place of another is left to `misspelt-name`.
  if (use?.dormant || use?.role === 'namespace' || isVar) return undefined;
  const [name = '', oldName] = [word, old].map((one) => one.replace(/^.*[:/]/, ''));
  const key = name === 'keys' ? uses.find((one) => one.start > start && one.destructured) : use;
  const isRecoloned = old === `:${word}` || word === `:${old}`;
  if (name === oldName && old.startsWith(':'))
    return isRecoloned && isKey(key) ? requalified(key, old, file) : undefined;
  // A keyword with a dot in its name is markup, and a keyword is not made a string by a slip.
  if (old.startsWith(':') && (!word.startsWith(':') || name.includes('.'))) return undefined;
  if (!(isKey(use) || UNCHECKED.test(word)) || /\d/.test(word + old) || word.length < 4) return undefined;
  // A mark such as `!` is changed on purpose, and so is a change that is made in several places.
  const isMarked = word.replace(/[!?*]/g, '') === old.replace(/[!?*]/g, '');
  // The name of a variable of the environment is in capitals.
  const isCapitals = !/[a-z]/.test(name) && /[a-z]/.test(oldName ?? '');
  const isNear = slips(plain(word), plain(old)) <= (plain(name).length < 5 ? 1 : 2);
  if (!isNear || isMarked || isCapitals || own.before > 0 || countIn(file, word) > 1) return undefined;
  if (old.startsWith(':') && countIn(file, old) > 0)
    return `this write changed ${old} to ${word}, but the rest of this file still has ${old}`;
  return unheardOf(exchange, NAME, file) ?? unheardOf(exchange, WORD, file);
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
