import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type CallContext, listed, messageOf } from 'replwright/plugin';
import type { Data } from './data.js';
import { hasHeader, parsePad, printPad, refuseLaterFormat } from './format.js';
import { withNotices } from './pad.js';
import { tree } from './tree.js';

/** A bare name lies beside the pad's own file. */
const placeOf = (path: string) => (basename(path) === path && path ? join('.clojure-mcp', path) : path);

async function readPad(path: string, { use }: CallContext): Promise<Data> {
  const { text, utf8 } = await use('workspace').read(path);
  refuseLaterFormat(text, path);
  try {
    if (!utf8) throw new Error('it is not UTF-8');
    return parsePad(text, use('syntax'));
  } catch (error) {
    throw new Error(`Nothing was loaded from ${path}: ${messageOf(error)}`);
  }
}

export async function loadFile(given: string, context: CallContext): Promise<string> {
  const path = context.use('workspace').resolve(placeOf(given));
  const loaded = await readPad(path, context);
  const pad = await context.use('scratch-pad');
  const before =
    path === pad.file ? {} : await pad.update((data) => ({ ...data, ...loaded }), context.signal);
  const replaced = Object.keys(loaded).filter(
    (key) => Object.hasOwn(before, key) && !isDeepStrictEqual(before[key], loaded[key]),
  );
  const over = replaced.length > 0 ? `\n\nThat replaced the values of ${listed(replaced)}.` : '';
  return withNotices(
    pad.takeNotices(),
    `I have loaded ${path} into the scratch pad:\n\n${tree(loaded, 1)}${over}`,
  );
}

export async function saveFile(given: string, { use, signal }: CallContext): Promise<string> {
  const path = use('workspace').resolve(placeOf(given));
  const pad = await use('scratch-pad');
  const data = await pad.read(signal);
  const edit = ({ text }: { text: string }) => {
    if (text && !hasHeader(text))
      throw new Error(`${path} exists, and is no scratch pad that Replwright saved. Choose another name.`);
    refuseLaterFormat(text, path);
    return { splices: [{ start: 0, end: text.length, text: printPad(data) }] };
  };
  if (path !== pad.file)
    await use('workspace').write([{ path, create: true, guard: 'none', format: false, edit }], { signal });
  return withNotices(pad.takeNotices(), `I have saved the scratch pad in ${path}:\n\n${tree(data, 1)}`);
}
