import type { Syntax, SyntaxNode, Tree } from 'replwright/services';

/** A key and the lines of its value. */
type Entry = [key: string, value: string[]];

function keyedLines([key, value]: Entry): string[] {
  return value.map((line, index) => (index === 0 ? `${key} ` : ' '.repeat(key.length + 1)) + line);
}

export function mapLines(entries: Entry[]): string[] {
  const lines = entries.flatMap(keyedLines);
  return lines.map(
    (line, index) => `${index === 0 ? '{' : ' '}${line}${index === lines.length - 1 ? '}' : ''}`,
  );
}

function placed(lines: string[], column: number, text: string): string {
  return lines.join(`${text.includes('\r\n') ? '\r\n' : '\n'}${' '.repeat(column - 1)}`);
}

/** Adds the entry after all that the map holds, in the column of its first key. */
function appended({ text, position }: Tree, map: SyntaxNode, entry: Entry): string {
  const last = map.children.at(-1);
  const at = last?.end ?? map.start + 1;
  const { column } = position(map.forms[0]?.start ?? map.start + 1);
  return (
    text.slice(0, at) + placed([...(last ? [''] : []), ...keyedLines(entry)], column, text) + text.slice(at)
  );
}

function replaced({ text, position }: Tree, node: SyntaxNode, lines: string[]): string {
  return text.slice(0, node.start) + placed(lines, position(node.start).column, text) + text.slice(node.end);
}

/** The config's text with one more entry under `:prompts`. Only a `nil` in its way is taken out. */
export function withPrompt(text: string, prompt: Entry, syntax: Syntax): string {
  const tree = syntax.parse(text);
  const prompts: Entry = [':prompts', mapLines([prompt])];
  const root = tree.forms[0]?.bare;
  if (!root)
    return text + placed([...(/[^\n]$/.test(text) ? [''] : []), ...mapLines([prompts]), ''], 1, text);
  if (root.text === 'nil') return replaced(tree, root, mapLines([prompts]));
  if (root.kind !== 'map') throw new Error('it must hold one map of settings');
  const key = root.forms.findIndex((form, index) => index % 2 === 0 && syntax.toData(form) === 'prompts');
  const value = key < 0 ? undefined : root.forms[key + 1]?.bare;
  if (!value) return appended(tree, root, prompts);
  if (value.text === 'nil') return replaced(tree, value, prompts[1]);
  if (value.kind !== 'map') throw new Error('its :prompts must be a plain map');
  return appended(tree, value, prompt);
}
