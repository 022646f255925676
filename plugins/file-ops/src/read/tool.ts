import { statSync } from 'node:fs';
import { open, readFile as readBytes } from 'node:fs/promises';
import { extname } from 'node:path';
import { defineTool, type Reply, type ToolContext, z } from 'replwright/plugin';
import type { Syntax, TextFile } from 'replwright/services';
import { MARGIN, READS } from '../listing.js';
import { collapsed } from './collapsed.js';
import { linesOf, matches, page, streamedPage } from './lines.js';
import { type Request, seenIn, type View } from './view.js';
import { linesFor } from './words.js';

const MAX_SIZE = 16 * 1024 * 1024;
/** Model providers refuse larger images. */
const MAX_IMAGE = 5 * 1024 * 1024;
const IMAGES: Record<string, string> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
  '.gif': 'gif',
  '.webp': 'webp',
};

const schema = z.object({
  path: z.string(),
  collapsed: z.boolean().default(true),
  name_pattern: z.string().optional().describe('Regex; a defmethod is named "area :rectangle"'),
  content_pattern: z.string().optional(),
  line_offset: z.number().int().min(0).default(0),
  line_numbers: z.boolean().optional(),
  limit: z.number().int().min(1).default(2000),
});

async function isBinary(path: string): Promise<boolean> {
  const handle = await open(path);
  const { buffer, bytesRead } = await handle.read({ length: 8000 }).finally(() => handle.close());
  return buffer.subarray(0, bytesRead).includes(0);
}

async function viewOf(
  { path, text }: TextFile,
  collapse: boolean,
  request: Request,
  syntax: Syntax,
): Promise<View> {
  const source = syntax.isClojure(path, text) && extname(path).toLowerCase() !== '.edn';
  const tree = collapse && source ? await syntax.parseInSlices(text) : undefined;
  if (tree?.forms.length) return collapsed(tree, path, request, syntax);
  const lines = await linesOf(text);
  if (collapse && (request.namePattern ?? request.contentPattern)) return matches(lines, request);
  return page(lines.slice(request.offset, request.offset + request.limit), lines.length, request);
}

type Found =
  | { kind: 'image'; mimeType: string; data: string }
  | { kind: 'binary'; name: string; size: number }
  | { kind: 'text'; name: string; view: View; streamed: boolean; utf8: boolean };

async function read(args: z.output<typeof schema>, { use, signal, replyLimit }: ToolContext): Promise<Found> {
  const workspace = use('workspace');
  const path = workspace.resolve(args.path);
  const name = workspace.display(path);
  const request: Request = {
    name,
    namePattern: args.name_pattern || undefined,
    contentPattern: args.content_pattern || undefined,
    offset: args.line_offset,
    limit: args.limit,
    numbered: args.line_numbers ?? false,
    room: Math.max(replyLimit - 2 * MARGIN, replyLimit >> 1),
  };
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) {
    const image = IMAGES[extname(path).toLowerCase()];
    if (image && stats.size <= MAX_IMAGE)
      return { kind: 'image', mimeType: `image/${image}`, data: await readBytes(path, 'base64') };
    if (!use('syntax').isClojure(path) && (await isBinary(path)))
      return { kind: 'binary', name, size: stats.size };
    if (stats.size > MAX_SIZE)
      return {
        kind: 'text',
        name,
        view: await streamedPage(path, request, signal),
        streamed: true,
        utf8: true,
      };
  }
  const file = await workspace.read(path);
  const view = await viewOf(file, args.collapsed, request, use('syntax'));
  workspace.markRead(file, seenIn(view));
  return { kind: 'text', name, view, streamed: false, utf8: file.utf8 };
}

function format(found: Found): string | Reply {
  if (found.kind === 'image')
    return { content: [{ type: 'image', mimeType: found.mimeType, data: found.data }] };
  if (found.kind === 'binary')
    return `${found.name} is a binary file of ${found.size} bytes, and is not shown.`;
  return [
    ...linesFor(found.name, found.view),
    found.streamed && 'The file passes the limit of 16 MB, so it is only paged as text. Search it with grep.',
    !found.utf8 && 'The file is not UTF-8: \ufffd stands for other bytes, and it cannot be edited.',
  ]
    .filter((line) => typeof line === 'string')
    .join('\n');
}

export const readFile = defineTool({
  name: 'read_file',
  title: 'Read a file',
  description:
    'Reads a file. Clojure collapses to signatures, but for the forms that a pattern matches. In other text, a pattern finds lines.',
  schema,
  annotations: READS,
  execute: read,
  format,
});
