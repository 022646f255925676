import { spliced } from 'replwright/plugin';
import { expect, test } from 'vitest';
import { seeded } from '../../../test/support/faults.js';
import { soup } from '../../../test/support/soup.js';
import { check } from '../src/check/index.js';
import { styleOf } from '../src/format/config.js';
import { formatSplices } from '../src/format/index.js';
import { outline } from '../src/outline.js';
import { parse } from '../src/parse/parser.js';
import { knownFrom } from '../src/parse/reuse.js';
import { repair } from '../src/repair/index.js';

/** FUZZ_ROUNDS=200000 makes a long run. */
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 4000);

function* texts(seed, damaged) {
  const random = seeded(seed);
  const upTo = (count) => Math.floor(random() * count);
  for (let round = 0; round < ROUNDS; round++) {
    let text = `(${['f', 'let', 'defn'][upTo(3)]} ${soup(random, 4)}\n${soup(random)})\n${soup(random)}`;
    for (let cuts = damaged ? 1 + upTo(3) : 0; cuts > 0; cuts--) {
      const at = upTo(text.length);
      text = text.slice(0, at) + '()[]{}"\\#;\r\0'.charAt(upTo(20)) + text.slice(at + upTo(3));
    }
    yield text;
  }
}

const isLeaf = ({ kind, children }) =>
  children.length === 0 && !['list', 'vector', 'map', 'set', 'fn'].includes(kind);
const leaves = (nodes) => nodes.flatMap((node) => (isLeaf(node) ? node.text : leaves(node.children)));
const shape = (nodes) => nodes.map((node) => (isLeaf(node) ? node.text : [node.kind, shape(node.children)]));

test('any text parses, with its nodes in order and its problems inside it', () => {
  const inOrder = (nodes, from, to) =>
    nodes.every(
      ({ start, end, children }, index) =>
        start >= (nodes[index - 1]?.end ?? from) && start < end && end <= to && inOrder(children, start, end),
    );
  for (const text of texts(1, true)) {
    const tree = parse(text);
    expect(inOrder(tree.children, 0, text.length), text).toBe(true);
    expect(check(text).filter(({ offset }) => offset > text.length)).toEqual([]);
    expect(outline(tree).length > 0, text).toBe(tree.forms.length > 0);
  }
});

test('a tree made from an earlier one is the tree of a fresh parse', () => {
  const random = seeded(4);
  const dump = (nodes) =>
    nodes.map(({ kind, start, end, children }) => `${kind}:${start}-${end}(${dump(children)})`).join();
  for (let round = 0; round < ROUNDS; round++) {
    const before = Array.from({ length: 6 }, () => soup(random, 2)).join(random() < 0.5 ? '\n' : '');
    const old = parse(before);
    const at = Math.floor(random() * (before.length + 1));
    const insert = random() < 0.5 ? soup(random, 1) : '()";\\ \n#'.charAt(random() * 10);
    const text = before.slice(0, at) + insert + before.slice(at + Math.floor(random() * 4));
    const [reused, fresh] = [parse(text, knownFrom(old, text)), parse(text)];
    expect([dump(reused.children), reused.problems], text).toEqual([dump(fresh.children), fresh.problems]);
  }
});

test('a repair balances the text and changes nothing but closers', () => {
  let repaired = 0;
  for (const text of texts(2, true)) {
    const result = repair(text);
    if (result.status !== 'repaired') continue;
    repaired++;
    const tree = parse(result.text);
    expect(tree.problems, text).toEqual([]);
    expect(result.text.replace(/[)\]}]/g, ''), text).toBe(text.replace(/[)\]}]/g, ''));
    const kept = leaves(tree.children).filter((leaf) => !text.includes(leaf));
    expect(kept, text).toEqual([]);
  }
  expect(repaired).toBeGreaterThan(ROUNDS / 20);
});

test.each([
  '{}',
  '{:align-map-columns? true :align-form-columns? true :remove-blank-lines-in-forms? true}',
  '{:remove-multiple-non-indenting-spaces? true :indent-line-comments? true :split-keypairs-over-multiple-lines? true}',
])('formatting by %s keeps the tokens and is idempotent', async (config) => {
  const { style } = styleOf(parse(config).forms[0]);
  const format = async (text) => spliced(text, await formatSplices(parse(text), style));
  let changed = 0;
  for (const text of texts(3, false)) {
    const once = await format(text);
    changed += Number(once !== text);
    expect(shape(parse(once).children), text).toEqual(shape(parse(text).children));
    expect(await format(once), JSON.stringify(text)).toBe(once);
  }
  expect(changed).toBeGreaterThan(ROUNDS / 3);
});
