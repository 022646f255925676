import { counted, type Reply } from 'replwright/plugin';
import type { Failure, TestRun } from './schemas.js';

const indented = (text: string) => text.trimEnd().replaceAll('\n', '\n    ');

function failureText({ type, test, file, line, context, expected, actual, diff, output }: Failure): string {
  const place = file ? ` (${file}${line ? `:${line}` : ''})` : '';
  return [
    `${type.toUpperCase()} ${test}${place}`,
    context,
    expected && `expected: ${expected}`,
    actual && `actual: ${actual}`,
    diff && `diff: ${indented(diff)}`,
    output && `output: ${indented(output)}`,
  ]
    .filter(Boolean)
    .join('\n  ');
}

export function testsReply({
  tests,
  pass,
  fail,
  error,
  failures,
  reloaded,
  output,
  notes = [],
  broken,
}: TestRun): Reply {
  const lines = [
    reloaded && `Reloaded ${reloaded.join(', ')}.`,
    `Ran ${counted(tests, 'test')}. Assertions: ${pass} passed, ${fail} failed, ${error} threw.`,
    ...failures.map(failureText),
    output && `Output:\n${output}`,
    ...notes,
  ];
  return { text: lines.filter(Boolean).join('\n'), isError: broken };
}
