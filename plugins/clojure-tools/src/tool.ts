import { defineTool, type Tool, z } from 'replwright/plugin';
import caller from './call.cljc?raw';
import type { ArgumentType, Parameter, Signature } from './signature.js';

const TIMEOUT_MS = 180_000;

const SCHEMAS: Record<ArgumentType, z.ZodType> = {
  string: z.string(),
  integer: z.number().int(),
  number: z.number(),
  boolean: z.boolean(),
  strings: z.array(z.string()),
  integers: z.array(z.number().int()),
  numbers: z.array(z.number()),
  map: z.looseObject({}),
};

function schemaOf({ type, optional, doc }: Parameter): z.ZodType {
  const schema = optional ? SCHEMAS[type].optional() : SCHEMAS[type];
  return doc ? schema.describe(doc) : schema;
}

/** A tool that calls a function in the project's REPL, after loading its file there if that has changed. */
export function toolFor(
  { id, namespace, name, doc, parameters }: Signature,
  file: string,
  source: () => Promise<string>,
): Tool {
  return defineTool({
    name,
    yields: true,
    description: doc,
    schema: z.object(Object.fromEntries(parameters?.map((one) => [one.name, schemaOf(one)]) ?? [])),
    async execute(args, { use, signal, progress, replyLimit }) {
      // A key that is there, even with nil, would keep its :or default from applying.
      const given = parameters?.filter(({ name }) => name in args);
      const data = given && Object.fromEntries(given.map(({ name, key }) => [key, args[name]]));
      const fractional = given?.flatMap(({ type, key }) => (type.startsWith('number') ? key : []));
      const needs = [{ ns: namespace, file, source: await source() }];
      const helper = { ns: 'replwright.tool-call', source: caller, needs };
      const repl = await use('repl').connect({ signal, progress });
      const options = {
        helper,
        signal,
        progress,
        timeoutMs: TIMEOUT_MS,
        maxChars: Math.max(replyLimit, 1_000_000),
      };
      const result = await repl.tryCall('replwright.tool-call/call', [id, fractional, data], options);
      return { ...result, fallback: repl.origin === 'fallback' ? repl.name : undefined };
    },
    format({ status, data, events, notices, fallback }) {
      const printed = events.flatMap(({ type, text }) =>
        type === 'value' ? [] : type === 'exception' ? `${text}\n` : text,
      );
      const value = status !== 'done' ? [] : [typeof data === 'string' ? data : JSON.stringify(data)];
      const where = fallback ? [`[This ran in ${fallback}, since the project has no live REPL.]`] : [];
      const lines = [printed.join('').trimEnd() || [], value, notices, where].flat();
      return { text: lines.join('\n'), isError: status !== 'done' };
    },
  });
}
