import { expect, test } from 'vitest';
import { argumentsOf, render } from '../src/template.ts';

test.each([
  '(let [{{:keys [a]} :b} m] a)',
  '#{{:a 1}} and {{:a 1} {:b 2}}',
  '(defn f [{{{id :id} :user} :params}] {:a {:b id}})',
  '{{"a" 1} 2}',
])('%s stays text, between two arguments', (code) => {
  const template = `{{ns}} ${code} {{{focus}}}`;
  expect(render(template, { ns: 'N', focus: 'F' })).toBe(`N ${code} F`);
  expect(argumentsOf(template).map(({ name }) => name)).toEqual(['ns', 'focus']);
});

test.each([
  ['{{user.name}}', 'U'],
  ['{{ #größe }}{{ & größe }}{{ /größe }}{{ ! a (remark) }}', 'G'],
  ['{{ größe }}{{! a remark }}', 'G'],
  ['{{#größe}}<{{.}}>{{/größe}}{{^none}}!{{/none}}', '<G>!'],
  ['#{{{größe}} 1}', '#{G 1}'],
  ['{{=<% %>=}}{{a}} {{:b 1} 2} <%größe%>', '{{a}} {{:b 1} 2} G'],
])('%s gives %s', (template, expected) => {
  expect(render(template, { 'user.name': 'U', größe: 'G' })).toBe(expected);
});
