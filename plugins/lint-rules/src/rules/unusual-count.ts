import { basename, dirname } from 'node:path';
import { counted } from 'replwright/plugin';
import type { Call, CheckedFile, LintRule, SyntaxNode } from 'replwright/services';
import { wasChanged } from '../written.js';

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

/** Whether nothing tells how many arguments a call needs: it has no source, a macro defined it, or it takes any. */
function isUnchecked({ id, receiver, runtimes: [runtime] }: Call, file: CheckedFile): boolean {
  const found = id && runtime && !id.startsWith('clojure.core/') ? file.lookUp(id, runtime) : undefined;
  return (
    (receiver !== undefined && runtime === 'cljs') ||
    found?.state === 'unknown' ||
    (found?.state === 'var' && !found.arities)
  );
}

/** A write that takes an argument from a call, so that it has fewer than any other call. */
export const unusualCount: LintRule = {
  id: 'unusual-count',
  onlyWhenWritten: true,
  call(call, file) {
    const { head, args, node } = call;
    const { replaced = '', path } = file;
    const opening = `(${head.text}`;
    const isChanged = !call.coreForm && head.kind === 'symbol' && wasChanged(node, opening, file);
    if (!isChanged || !call.sure || args.length === 0 || !isUnchecked(call, file)) return undefined;
    const isMore = (count: number) => count > args.length;
    const before = countsIn(replaced, head.text, file);
    if (before.length === 0 || !before.every(isMore)) return undefined;
    const others = file.inFolders(basename(dirname(path))).filter((other) => other !== path);
    const texts = others.map((other) => file.textAt(other) ?? '').filter((text) => text.includes(opening));
    const counts = [file.text, ...texts.slice(0, MOST_FILES)].flatMap((text) =>
      countsIn(text, head.text, file),
    );
    const more = counts.filter(isMore).length;
    const message = `${head.text} is now given ${counted(args.length, 'argument')}, but its ${more} other calls nearby give it more`;
    return more > 1 && more === counts.length - 1
      ? { start: head.start, message, key: head.text }
      : undefined;
  },
};
