import type { z } from 'zod';
import { fromJson, isRecord, valueAt } from '../../helpers/data.js';
import { didYouMean, nearest } from '../../helpers/text.js';
import type { ToolInfo } from '../contract/messages.js';
import { expectation } from '../errors.js';

const MAX_SIZE = 16 * 1024 * 1024;
const MAX_DEPTH = 1000;
const MAX_NOTICES = 5;

interface Shape {
  type?: string;
  items?: Shape;
  properties?: Record<string, Shape>;
  additionalProperties?: unknown;
}

function sizeOf(value: unknown, depth = 0): number {
  if (depth > MAX_DEPTH) throw new Error('An argument is nested past the limit of 1,000 levels. Flatten it.');
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce<number>((sum, inner) => sum + sizeOf(inner, depth + 1), 1);
}

const bare = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** A slip such as `DryRun` must not turn a preview into a write. Other unknown arguments get a notice. */
function checkUnknown(unknown: string[], absent: string[], ignored: Set<string>, outer: string[] = []): void {
  for (const name of unknown) {
    const word = bare(name);
    if (outer.map(bare).includes(word)) throw new Error(`Give ${name} at the top of the arguments.`);
    const slip = nearest(word, absent.map(bare)).find(
      (near) => Math.abs(near.length - word.length) <= 2 && near[0] === word[0],
    );
    const meant = absent.find((other) => bare(other) === slip);
    if (meant) throw new Error(`There is no argument ${name}. Did you mean ${meant}?`);
    if (ignored.size < MAX_NOTICES)
      ignored.add(`The unknown argument ${name.slice(0, 60)} was ignored.${didYouMean(name, absent)}`);
  }
}

/** Converts what clients send in the wrong JSON type. A string that the schema wants is never parsed. */
function coerce(given: unknown, shape: Shape | undefined, ignored: Set<string>, outer?: string[]): unknown {
  if (!shape?.type) return given;
  if (shape.type === 'string')
    return typeof given === 'number' || typeof given === 'boolean' ? String(given) : given;
  if (typeof given === 'string' && shape.type === 'array' && !given.trimStart().startsWith('['))
    return [coerce(given, shape.items, ignored)];
  const value = typeof given === 'string' ? fromJson(given) : given;
  if (Array.isArray(value)) return value.map((item) => coerce(item, shape.items, ignored, outer));
  if (!isRecord(value) || !shape.properties) return value;
  const { properties } = shape;
  const present = Object.entries(value).filter(([, inner]) => inner !== null);
  const unknown = present.map(([key]) => key).filter((key) => !Object.hasOwn(properties, key));
  const absent = Object.keys(properties).filter((key) => !present.some(([name]) => name === key));
  if (!shape.additionalProperties) checkUnknown(unknown, absent, ignored, outer);
  return Object.fromEntries(
    present.map(([key, one]) => [key, coerce(one, properties[key], ignored, absent)]),
  );
}

/** The arguments as middleware sees them. Those that are at fault go on as they are, to their refusal. */
export function coerced(given: unknown, { inputSchema }: ToolInfo): Record<string, unknown> {
  const lenient = { ...inputSchema, additionalProperties: true };
  try {
    return coerce(given ?? {}, lenient, new Set()) as Record<string, unknown>;
  } catch {
    return given as Record<string, unknown>;
  }
}

/** The first two steps of a call: coerce, then the schema. */
export async function parseArguments(given: unknown, schema: z.ZodObject, { name, inputSchema }: ToolInfo) {
  const ignored = new Set<string>();
  const args = coerce(given ?? {}, inputSchema, ignored);
  for (const [key, value] of Object.entries(isRecord(args) ? args : {})) {
    if (sizeOf(value) > MAX_SIZE)
      throw new Error(`The argument ${key} passes the limit of 16 MB. Send it in parts.`);
  }
  const parsed = await schema.safeParseAsync(args);
  if (parsed.success) return { args: parsed.data, notice: [...ignored].join(' ') };
  const faults = parsed.error.issues.slice(0, 10).map((issue) => {
    const where = issue.path.join('.') || 'the arguments';
    return valueAt(args, issue.path) === undefined
      ? `${where} is required`
      : `${where}: ${expectation(issue)}`;
  });
  const all = Object.keys(inputSchema.properties ?? {}).map((key) =>
    inputSchema.required?.includes(key) ? `${key}*` : key,
  );
  throw new Error(
    `Wrong arguments for ${name}: ${faults.join('; ')}. It takes ${all.join(', ') || 'none'} (* required).`,
  );
}
