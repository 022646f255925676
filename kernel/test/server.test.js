import { join } from 'node:path';
import { connect, createServer, fileResource, z } from 'replwright';
import { expect, onTestFinished, test } from 'vitest';
import { assemble } from '../server.ts';
import { inline, names, only, tool } from './support.js';

async function serve(options, files) {
  const project = await only([], { files });
  const warnings = [];
  const server = createServer({
    projectDir: project.dir,
    onWarning: (text) => warnings.push(text),
    ...options(project.dir),
  });
  onTestFinished(() => server.close());
  const { url } = await server.serveHttp({ port: 0 });
  const client = await connect({ url });
  onTestFinished(() => client.close());
  return { client, server, url, warnings, project };
}

test('a custom server adds, replaces and removes tools and plugins, and its tools may use any service', async () => {
  const where = tool('where', { execute: (_, { use }) => use('workspace').resolve('a') });
  const { client, warnings, project } = await serve(() => ({
    tools: [where, tool('grep')],
    plugins: [inline('project', { tools: [tool('mine')] })],
    remove: { tools: ['file-write', 'nothing_such'], plugins: ['form-edit'] },
  }));
  const listed = names(await client.tools());
  expect(listed).toEqual(expect.arrayContaining(['where', 'mine', 'read_file']));
  expect(listed.filter((name) => ['file_write', 'clojure_edit', 'deps_list'].includes(name))).toEqual([]);
  expect((await client.call('grep')).text).toBe('grep');
  expect((await client.call('where')).text).toBe(join(project.dir, 'a'));
  expect(warnings).toEqual([expect.stringContaining('nothing_such, which matches nothing')]);
});

test('it serves prompts and files, each read fresh', async () => {
  const { client, project } = await serve(
    (dir) => ({
      config: { 'enable-plugins': [] },
      prompts: [{ name: 'hi', description: 'd', get: () => 'Hello' }],
      resources: [
        fileResource(join(dir, 'My Notes.md')),
        fileResource(join(dir, 'logo'), { mimeType: 'image/png' }),
      ],
    }),
    { logo: Uint8Array.of(255) },
  );
  expect(names(await client.prompts())).toEqual(['hi']);
  expect((await client.getPrompt('hi')).messages[0].content.text).toBe('Hello');
  expect(names(await client.resources())).toEqual(['logo']);
  expect((await client.readResource('custom://logo')).blob).toBe('/w==');
  project.write('My Notes.md', '\ufeffgröße');
  expect((await client.readResource('custom://my-notes-md')).text).toBe('größe');
});

test('a trace sink gets each request and response, and one that throws fails no call', async () => {
  const events = [];
  const trace = (event) => {
    events.push(event);
    throw new Error('sink');
  };
  const { client } = await serve(() => ({ tools: [tool('t')], trace }));
  expect((await client.call('t')).text).toBe('t');
  expect(events.slice(-2)).toMatchObject([
    { type: 'request', method: 'tools/call', params: { name: 't' } },
    {
      type: 'response',
      method: 'tools/call',
      durationMs: expect.any(Number),
      result: { content: [{ text: 't' }] },
    },
  ]);
});

test('it has clients in its own process too, and refuses a port that is taken', async () => {
  const { server, url } = await serve(() => ({ tools: [tool('t')] }));
  expect((await (await server.connect()).call('t')).text).toBe('t');
  await expect(server.serveHttp({ port: Number(new URL(url).port) })).rejects.toThrow('is in use');
});

test('the token stays a secret once the server has found its project, and warnings do not pile up', async () => {
  const { dir } = await only([]);
  const server = assemble({ config: { 'not-cwd': true, log: { level: 'off' } }, onWarning() {} });
  onTestFinished(() => server.close());
  await server.serveHttp({ port: 0, token: 'a-long-token' });
  const kernel = await (await server.runtime()).settled(async () => dir);
  expect([kernel.plan.projectDir, kernel.log.serialize(['a-long-token'])]).toEqual([dir, '["[secret]"]']);
  for (let count = 0; count < 600; count++) kernel.warn(`stray ${count}`);
  expect(kernel.warnings).toHaveLength(500);
});

test.each([
  ['"a"', { result: 'a' }],
  ['[1,2]', { result: [1, 2] }],
  ['null', { result: null }],
  ['12345678901234567890', { result: '12345678901234567890' }],
  ['{"a":1}', undefined],
  ['plain words', undefined],
])('a reply of %s reaches a client with the structured content %j', async (text, structuredContent) => {
  const { client } = await serve(() => ({ tools: [tool('t', { execute: () => text })] }));
  const reply = await client.call('t');
  expect([reply.text, reply.structuredContent]).toEqual([text, structuredContent]);
});

test('a custom tool can give an image with structured content', async () => {
  const image = { type: 'image', mimeType: 'image/png', data: 'YWJj' };
  const outputSchema = z.object({ bytes: z.number() });
  const picture = tool('t', {
    outputSchema,
    execute: () => ({ bytes: 3 }),
    format: () => ({ content: [image] }),
  });
  const { client } = await serve(() => ({ tools: [picture] }));
  expect(await client.call('t')).toMatchObject({ content: [image], structuredContent: { bytes: 3 } });
});

test('a client gets the text that middleware puts in the place of structured content', async () => {
  const secret = tool('t', { outputSchema: z.object({ n: z.number() }), execute: () => ({ n: 1 }) });
  const redacting = inline('p', { middleware: [async (_, next) => ({ ...(await next()), text: 'hidden' })] });
  const { client } = await serve(() => ({ tools: [secret], plugins: [redacting] }));
  await client.tools();
  const { text, structuredContent } = await client.call('t');
  expect([text.split('\n')[0], structuredContent]).toEqual(['hidden', undefined]);
});
