import { basename, dirname } from 'node:path';
import { counted } from 'replwright/plugin';
import type { CheckedFile, LintRule, SyntaxNode } from 'replwright/services';

const MOST_FILES = 8;

/** How many arguments each call of a name has in a text. A step of a threading macro has one more than it shows. */
function countsIn(text: string, head: string, { syntax }: CheckedFile): number[] {
  const within = ({ kind, forms, text }: SyntaxNode, isStep: boolean): number[] => {
    if (!text.includes(head)) return [];
    const first = kind === 'list' || kind === 'fn' ? forms[0]?.text : undefined;
    const isStepAt = (at: number) =>
      at > 1 && /->>?$|^doto$/.test(first ?? '') && !(first?.startsWith('cond') && at % 2 === 0);
    const inner = forms.flatMap((form, at) => within(form, isStepAt(at)));
    return first === head ? [forms.length - 1 + Number(isStep), ...inner] : inner;
  };
  return syntax.parse(text).forms.flatMap((form) => within(form, false));
}

/** A write that takes an argument from a call of what has no source, so that it has fewer than any other call. */
export const unusualCount: LintRule = {
  id: 'unusual-count',
  onlyWhenWritten: true,
  call(call, file) {
    const {
      head,
      args,
      id,
      runtimes: [runtime],
      receiver,
    } = call;
    const { replaced = '', path } = file;
    if (
      !runtime ||
      call.coreForm ||
      !/^\.|\//.test(head.text) ||
      call.head.kind !== 'symbol' ||
      replaced.includes(call.node.text) ||
      !replaced.includes(`(${head.text}`)
    )
      return undefined;
    if (!(receiver ?? (id && file.lookUp(id, runtime).state === 'unknown')) || !call.sure) return undefined;
    const isMore = (count: number) => count > args.length;
    const before = countsIn(replaced, head.text, file);
    if (before.length === 0 || !before.every(isMore)) return undefined;
    const texts = file
      .inFolders(basename(dirname(path)))
      .flatMap((other) => (other === path ? [] : (file.textAt(other) ?? [])));
    const counts = [
      file.text,
      ...texts.filter((text) => text.includes(`(${head.text}`)).slice(0, MOST_FILES),
    ].flatMap((text) => countsIn(text, head.text, file));
    const others = counts.filter(isMore);
    return others.length > 1 && others.length === counts.length - 1
      ? {
          start: head.start,
          message: `${head.text} is now given ${counted(args.length, 'argument')}, but its ${others.length} other calls nearby give it more`,
          key: head.text,
        }
      : undefined;
  },
};
