import { setImmediate as nextTurn } from 'node:timers/promises';
import { sharedEnds } from 'replwright/plugin';
import type { Tree } from '../service.js';
import { foldsOf, parse, parseInSteps } from './parser.js';
import { knownFrom } from './reuse.js';

const KEPT = 3;
/** Shorter texts, such as arguments, are quick to parse and would push the files out. */
const SHORTEST = 4096;
/** A tree weighs some twenty times its text, so one this long is kept only while it is the last, or was and is folded. */
const LONGEST = 1024 * 1024;

let recent: Tree[] = [];

function remember(tree: Tree): Tree {
  const others = recent.filter((other) => other !== tree);
  const isLight = (other: Tree, index: number) =>
    other.text.length < LONGEST || (index === 0 && foldsOf(other));
  recent = [tree, ...others.filter(isLight)].slice(0, KEPT);
  return tree;
}

/** `parse`, remembering the last few trees: a write looks at one text several times, then at its like. */
export function parseCached(text: string): Tree {
  if (text.length < SHORTEST) return parse(text);
  const [last] = recent;
  return remember(recent.find((known) => known.text === text) ?? parse(text, last && knownFrom(last, text)));
}

function isNearlyKnown(text: string): boolean {
  const { head, tail } = sharedEnds(recent[0]?.text ?? '', text);
  return text.length - head - tail < LONGEST / 2 || recent.some((known) => known.text === text);
}

/** `parseCached`, letting other messages in while it works on a long text that is new. */
export async function parseInSlices(text: string, signal?: AbortSignal): Promise<Tree> {
  if (text.length < LONGEST / 2 || isNearlyKnown(text)) return parseCached(text);
  for (const steps = parseInSteps(text); ; await nextTurn()) {
    signal?.throwIfAborted();
    const { done, value } = steps.next();
    if (done) return remember(value);
  }
}
