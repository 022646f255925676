import type { LintRule } from 'replwright/services';
import { isRepeatable } from '../effects.js';
import { callAt, callsAround, coreName, isInside } from '../flow.js';

export const endlessLoop: LintRule = {
  id: 'endless-loop',
  callees: ['recur'],
  call(call, file) {
    const { args, code, node } = call;
    if (call.coreForm !== 'recur' || args.length === 0 || args.some(({ kind }) => kind !== 'symbol'))
      return undefined;
    const around = [...callsAround(call)];
    const target = around.findIndex((one) => !/^(if|if-not|when|when-not|do)$/.test(coreName(one)));
    const loop = around[target];
    const tests = around
      .slice(0, target)
      .flatMap(({ coreForm, args: [test] }) => (coreForm !== 'do' && test) || []);
    const isUnchanged = args.every((arg, at) => {
      const meaning = code.meaningOf(arg);
      return meaning.kind === 'local' && meaning.binding.node === loop?.patterns[at]?.node;
    });
    // What the loop tests may be a Java object, which a method or another thread changes.
    const mayMutate = code.calls.some(
      (one) => one.callee.kind === 'member' && loop && isInside(loop.node, one.node.start),
    );
    return !mayMutate &&
      coreName(loop) === 'loop' &&
      isUnchanged &&
      tests.length > 0 &&
      tests.every((test) => isRepeatable(code, test, file))
      ? { start: node.start, message: 'this recur changes nothing that the loop tests, so it never ends' }
      : undefined;
  },
};

export const endlessRecursion: LintRule = {
  id: 'endless-loop',
  callees: ['defn', 'defn-'],
  call: (call) =>
    (coreName(call) ? call.bodies : []).flatMap(({ forms, required, variadic }) => {
      const inner = callAt(call.code, forms.at(-1));
      const isOwn = inner?.callee.kind === 'var' && inner.head.text === call.args[0]?.bare.text;
      return isOwn && !variadic && inner.args.length === required && forms.length === 1
        ? {
            start: inner.node.start,
            message: `this arity of ${inner.head.text} only calls itself, so it never ends`,
          }
        : [];
    }),
};
