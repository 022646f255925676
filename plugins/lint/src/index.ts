import { definePlugin, defineTool, z } from 'replwright/plugin';
import type {} from 'replwright/services';
import { formatLint, linesForWrite } from './format.js';

export default definePlugin(({ use, projectDir }) => {
  use('write-pipeline').add({
    previews: true,
    async comment(files, removed = [], signal) {
      const revisions = [...files, ...removed].flatMap(
        ({ path, before, after, movedFrom, removed: gone }) => [
          ...(movedFrom ? [{ path: movedFrom, before, after: undefined }] : []),
          { path, before, after: gone ? undefined : after },
        ],
      );
      const source = revisions.filter(
        ({ path, before, after }) => !path.endsWith('.edn') && use('syntax').isClojure(path, after ?? before),
      );
      return source.length > 0
        ? linesForWrite(
            await use('analysis').introduced(source, { signal }),
            source.map(({ path }) => path),
            projectDir,
          )
        : [];
    },
  });

  const clojureLint = defineTool({
    name: 'clojure_lint',
    title: 'Lint Clojure',
    description: 'Finds mistakes in a file, a folder or the project. unused lists vars that nothing uses.',
    schema: z.object({ path: z.string().optional(), unused: z.boolean().optional() }),
    annotations: { readOnlyHint: true, openWorldHint: false },
    execute: async ({ path = '.', unused = false }, context) =>
      (await import('./lint.js')).lint({ path, unused }, projectDir, context),
    format: (result, _, { replyLimit }) => formatLint(result, projectDir, replyLimit),
  });

  return { tools: [clojureLint] };
});
