import type { LintRule, SyntaxNode } from 'replwright/services';
import { cited } from '../forms.js';
import { exchangesIn, tokensIn } from '../written.js';

/** The form that holds an offset and is now like another beside it. */
function twinsAt({ forms }: SyntaxNode, offset: number): [SyntaxNode, SyntaxNode] | undefined {
  const inner = forms.find(({ start, end }) => start <= offset && offset < end);
  if (!inner || inner.forms.length < 2) return inner && twinsAt(inner, offset);
  const words = tokensIn(inner.text).join(' ');
  const at = forms.indexOf(inner);
  const twin = forms
    .slice(Math.max(0, at - 2), at + 3)
    .find(
      (other) => other !== inner && other.kind === inner.kind && tokensIn(other.text).join(' ') === words,
    );
  return twin ? [inner, twin] : twinsAt(inner, offset);
}

/** Code that is copied, and then not changed where it should differ. */
export const repeatedForm: LintRule = {
  id: 'repeated-form',
  onlyWhenWritten: true,
  file: (file) =>
    exchangesIn(file).flatMap(({ start, old }) => {
      const node = /^(\d|nil$|true$|false$)/.test(old) ? undefined : file.formAt(start)?.node;
      const [own, twin] = (node && twinsAt(node, start)) || [];
      // Both may have been changed alike.
      if (!own || !twin || exchangesIn(file).some((one) => twin.start <= one.start && one.start < twin.end))
        return [];
      return {
        start,
        message: `without ${old}, ${cited(own)} is the same as the form of line ${file.position(twin.start).line}: should they differ?`,
        key: old,
      };
    }),
};
