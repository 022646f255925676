import Mustache, { type TemplateSpans } from 'mustache';
import { messageOf, type PromptArgument } from 'replwright/plugin';

interface View {
  [name: string]: string | View | undefined;
}

const NAME = String.raw`\s*[^\s:{}()[\]"][^{}()[\]"]*`;
/** What follows a tag's first brace: a remark, new delimiters, or a name in two braces or in three. */
const TAG = String.raw`\{(?:\s*[!=]|${NAME}(?:\}\}|$)|\{${NAME}\}\}\})`;
/** A brace before another, where the two open no tag: Clojure has `{{:keys [id]} :params}` and `#{{:a 1}}`. */
const NO_TAG = new RegExp(String.raw`\{(?=\{)(?!${TAG})`, 'gu');
/** Unicode keeps this character for a program's own use. It holds two such braces apart. */
const APART = '{\uffff';

const guarded = (template: string) => template.replace(NO_TAG, APART);

function spansOf(template: string): TemplateSpans {
  try {
    return Mustache.parse(guarded(template));
  } catch (error) {
    throw new Error(
      `The prompt's text is no Mustache template: ${messageOf(error)}. For a literal {{, start the text with {{=<% %>=}} and write arguments as <%name%>.`,
    );
  }
}

/** Mustache looks for `user.name` inside `user`. Without a prototype, `constructor` is an argument like any other. */
function viewOf(args: Record<string, string | undefined>): View {
  const view: View = Object.create(null);
  for (const [name, value] of Object.entries(args)) {
    const steps = name.split('.');
    let holder: View[string] = view;
    for (const step of steps.slice(0, -1))
      if (typeof holder === 'object') holder = holder[step] ??= Object.create(null);
    if (typeof holder === 'object') holder[steps.at(-1) as string] = value;
  }
  return view;
}

export function render(template: string, args: Record<string, string | undefined>): string {
  spansOf(template);
  return Mustache.render(guarded(template), viewOf(args), {}, { escape: String }).replaceAll(APART, '{');
}

function* namesIn(spans: TemplateSpans, required: boolean): Generator<[string, boolean]> {
  for (const [kind, name, , , inner] of spans) {
    if (kind === 'name' || kind === '&') yield [name, required];
    if (kind !== '#' && kind !== '^') continue;
    yield [name, false];
    yield* namesIn(inner as TemplateSpans, false);
  }
}

/** The arguments that a template uses. One that only its sections use is optional. */
export function argumentsOf(template: string): PromptArgument[] {
  const found = new Map<string, boolean>();
  for (const [name, required] of namesIn(spansOf(template), true)) {
    if (name !== '.') found.set(name, found.get(name) || required);
  }
  return [...found].map(([name, required]) => ({ name, required }));
}
