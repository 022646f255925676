import { canonical } from '../compare.js';
import { COLLECTIONS, isForm, pairsOf } from '../parse/node.js';
import type { SyntaxNode } from '../service.js';
import { argumentFault, badEscape, characterFault, nameFault, numberFault, taggedFault } from './atoms.js';
import type { Reader } from './dialects.js';
import { regexFault } from './regex.js';

export type Report = (offset: number, message: string) => void;

/** Comparing longer keys at every level of nesting would take quadratic time. */
const LONGEST_KEY = 1000;
const UNIQUE = new Set(['regex', 'fn', 'syntax-quote', 'eval', 'tagged', 'symbolic']);
const NO_METADATA = new Set(['number', 'string', 'keyword', 'char', 'literal', 'regex']);
const NOT_METADATA = new Set(['number', 'char', 'literal', 'regex', 'list', 'set', 'fn']);

/** A conditional may stand for no form or for several, also behind a prefix. */
const varies = ({ kind, children }: SyntaxNode): boolean =>
  kind === 'conditional' ||
  kind === 'conditional-splicing' ||
  (!COLLECTIONS.has(kind) && children.some(varies));

/** Whether two forms that are written alike are sure to read as equal. */
function comparable(node: SyntaxNode): boolean {
  return !UNIQUE.has(node.kind) && !varies(node) && node.forms.every(comparable);
}

/** How many forms a platform reads in the place of some. NaN where a prefix or `#_` stands before a conditional. */
function countFor(feature: string, nodes: readonly SyntaxNode[]): number {
  return nodes.reduce((count, node) => {
    if (!node.kind.startsWith('conditional'))
      return count + (varies(node) ? Number.NaN : Number(isForm(node)));
    const [, branch] =
      pairsOf(node.forms[0]?.forms ?? []).find(([{ text }]) => text === feature || text === ':default') ?? [];
    return (
      count + countFor(feature, !branch ? [] : node.kind === 'conditional' ? [branch] : branch.bare.children)
    );
  }, 0);
}

function checkKeys({ kind, start, forms, children }: SyntaxNode, reader: Reader, report: Report): void {
  if (kind === 'map' && children.some(varies)) {
    const odd = reader.features.find((feature) => countFor(feature, children) % 2 === 1);
    if (odd) report(start, `for ${odd}, this map has a key without a value`);
    return;
  }
  if (kind === 'map' && forms.length % 2 === 1) report(start, 'this map has a key without a value');
  const seen = new Set<string>();
  for (let index = 0; index < forms.length; index += kind === 'map' ? 2 : 1) {
    const key = forms[index] as SyntaxNode;
    if (key.end - key.start > LONGEST_KEY || !comparable(key)) continue;
    const value = canonical(key);
    if (seen.has(value)) report(key.start, `the key ${key.text.slice(0, 40)} occurs twice in this ${kind}`);
    seen.add(value);
  }
}

function prefixFault({ kind, text, children, forms: [first, second] }: SyntaxNode): string | undefined {
  if (!first || children.some(varies)) return undefined;
  switch (kind) {
    case 'meta':
      if (NOT_METADATA.has(first.kind)) return 'metadata must be a symbol, keyword, string, map or vector';
      return second && NO_METADATA.has(second.kind) ? `a ${second.kind} cannot carry metadata` : undefined;
    case 'symbolic':
      return /^(-?Inf|NaN)$/.test(first.bare.text) ? undefined : '## must be followed by Inf, -Inf or NaN';
    case 'tagged':
      return first.bare.kind === 'symbol' && text[1] !== '<'
        ? undefined
        : '# must be followed by a tag, which is a symbol';
    case 'namespaced-map':
      return first.kind === 'map' && /^#:(:|[^\s,{])/.test(text)
        ? undefined
        : '#: must be followed by a namespace and a map';
    case 'conditional':
    case 'conditional-splicing': {
      const feature = first.forms[0];
      const sound = first.kind === 'list' && (!feature || feature.kind === 'keyword' || varies(feature));
      return sound ? undefined : '#? must be followed by a list that starts with a feature, as in #?(:clj 1)';
    }
    case 'syntax-quote':
      return first.kind === 'unquote-splicing' ? '~@ needs a collection to splice into' : undefined;
    default:
      return undefined;
  }
}

function atomFault({ kind, text }: SyntaxNode, reader: Reader, inFn: boolean): string | undefined {
  if (!reader.checksAtoms) return undefined;
  if (kind === 'number') return numberFault(text);
  if (kind === 'char') return characterFault(text);
  if (kind === 'regex' && reader.regexes !== 'unchecked') return regexFault(text, reader.regexes === 'java');
  if (kind === 'symbol' && inFn && text.startsWith('%')) return argumentFault(text);
  return kind === 'symbol' || kind === 'keyword' ? nameFault(text, reader.allowsInnerColons) : undefined;
}

function dialectFault({ kind, forms: [tag, value] }: SyntaxNode, reader: Reader): string | undefined {
  if (kind.startsWith('conditional') && !reader.allowsConditionals)
    return 'a .clj file cannot hold a reader conditional. Keep only the :clj branch, or make it a .cljc file';
  const isPlain = kind === 'tagged' && tag && value && !varies(value);
  return isPlain && reader.checksTags ? taggedFault(tag.text, value.text) : undefined;
}

/** Reports what the reader refuses in a form whose delimiters are sound. */
export function checkForm(node: SyntaxNode, reader: Reader, report: Report, inFn = false): void {
  const { kind, start, children } = node;
  if (kind === 'string') {
    const at = reader.checksAtoms ? badEscape(node.text) : -1;
    if (at >= 0)
      report(start + at, `${node.text.slice(at, at + 2)} is not an escape: write \\\\ for a backslash`);
    return;
  }
  if (kind === 'map' || kind === 'set') checkKeys(node, reader, report);
  else if (kind === 'fn' && inFn) report(start, '#() cannot be nested: use fn for one of them');
  else if (kind !== 'list' && kind !== 'vector') {
    const fault =
      children.length > 0 ? (prefixFault(node) ?? dialectFault(node, reader)) : atomFault(node, reader, inFn);
    if (fault) report(start, fault);
  }
  // A tag in a branch that is not taken is never given its value.
  const inner = kind.startsWith('conditional') ? { ...reader, checksTags: false, features: [] } : reader;
  for (const child of children) checkForm(child, inner, report, inFn || kind === 'fn');
}
