import { parseCached } from '../parse/cache.js';
import type { Problem, SyntaxNode } from '../service.js';

const isSymbolAt = (nodes: readonly SyntaxNode[], offset: number): boolean => {
  const node = nodes.find(({ start, end }) => start <= offset && offset < end);
  return node !== undefined && (node.kind === 'symbol' || isSymbolAt(node.children, offset));
};

/** Clojure reads git's markers as symbols, so no other check tells what they are. */
export function conflictIn(text: string): Problem | undefined {
  if (!text.includes('<<<<<<< ')) return undefined;
  const end = text.lastIndexOf('\n>>>>>>> ');
  for (const { index: offset } of text.matchAll(/^<{7} /gm)) {
    const tree = offset < end ? parseCached(text) : undefined;
    // A string may hold the markers as test data.
    if (!tree || (tree.problems.length === 0 && !isSymbolAt(tree.children, offset))) continue;
    const position = tree.position(offset);
    const message = `the merge conflict at line ${position.line} is unresolved`;
    return { kind: 'reader', message, offset, ...position };
  }
  return undefined;
}
