import { withPattern } from 'replwright/plugin';
import { expect, test } from 'vitest';

const match = (source, text) => withPattern(source, (pattern) => pattern.exec(text)?.[0]);

test.each([
  [String.raw`defn \p{L}+`, '(defn größe [])', 'defn größe'],
  [String.raw`\Q(+ a\E \w\)`, '(+ a b)', '(+ a b)'],
  [String.raw`\pL+\-x\"`, 'été-x"', 'été-x"'],
  [String.raw`\x{70}lain`, 'plain', 'plain'],
  [String.raw`\Qa.b`, 'axb a.b', 'a.b'],
  [String.raw`(?m)\A\w`, 'a\nb', 'a'],
  [String.raw`(?m)\w\z`, 'a\nb', 'b'],
  [String.raw`\w\Z`, 'a\nb\n', 'b'],
  [String.raw`\\Q\\p{`, String.raw`\Q\p{`, String.raw`\Q\p{`],
  [String.raw`\[:a:\]`, '[:a:]', '[:a:]'],
])('%s means what it does in Java', (source, text, expected) => {
  expect(match(source, text)).toBe(expected);
});

test.each(['[[:alpha:]]+', '[a-z&&[^q]]', String.raw`a\hb`, String.raw`a\R`])(
  '%s is refused, and not misread',
  (source) => {
    expect(() => match(source, 'a')).toThrow('A JavaScript pattern has no');
  },
);
