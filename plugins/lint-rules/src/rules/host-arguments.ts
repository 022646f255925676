import type { Call, CheckedFile, LintRule, Mistake } from 'replwright/services';
import { cited } from '../forms.js';
import { isScript } from '../invocations.js';

/** These only keep, print or convert what they are given. */
const KEEPS =
  /console|^js\/(Promise|Error|Array|Object|Weak|Map|Set|set[TI]|String|React|react)|^\.(log|info|warn|error|debug|push|unshift|add|set|put|has|get|delete|call|apply|resolve|reject|next|then|emit|equiv|concat|splice|indexOf|on[A-Z]\w*|-.*)$/;

function mistakeIn(call: Call, file: CheckedFile): Mistake | undefined {
  const { head, args, receiver } = call;
  // Squint's maps are JavaScript's own, and its code has no types.
  const isForeign = isScript(call) && (receiver !== undefined || head.text.startsWith('js/'));
  const map =
    isForeign &&
    !KEEPS.test(head.text) &&
    args.slice(receiver ? 1 : 0).find((arg) => arg.kind === 'map' && file.typeOf(arg, call.code));
  // A type of the project's has methods too.
  if (!map || (receiver && file.text.includes(`(${head.text.slice(1)} [`))) return undefined;
  return {
    start: map.start,
    message: `JavaScript cannot read the map ${cited(map)}: write #js before it, or use clj->js`,
    key: head.text,
  };
}

/** A Clojure map that is handed to JavaScript, which finds none of its keys. */
export const hostArguments: LintRule = {
  id: 'host-argument',
  onlyWhenWritten: true,
  call: (call, file) =>
    /^(\.\w|js\/)/.test(call.head.text) && call.sure ? mistakeIn(call, file) : undefined,
};
