// Links the server, or a command with the standalone services, into one CommonJS script for launcher/bin.ts.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { posix, relative } from 'node:path';
import { build } from 'esbuild';
import { slim } from './slim.js';

/** Each of these takes milliseconds to load, and most runs call nothing of theirs. */
const SLOW = /^(node:(crypto|child_process|timers\/promises)|fflate)$/;

const loadedOnCall = {
  name: 'loaded on the first call',
  setup(bundler) {
    bundler.onResolve({ filter: SLOW }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'slow' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'slow' }, async ({ path }) => ({
      resolveDir: '.',
      contents: Object.entries(await import(path))
        .filter(([name, value]) => typeof value === 'function' && /^[a-z]/.test(name))
        .map(([name]) => `export const ${name} = (...args) => require('${path}').${name}(...args);`)
        .join('\n'),
    }));
  },
};

/** A plugin's module finds its neighbours where the plugin's own bundle has them. */
function urlOf(path) {
  const built = relative('kernel', path).replaceAll('\\', '/');
  return built.startsWith('../plugins/') ? `new URL('${built}', import.meta.url).href` : 'import.meta.url';
}

/** A script from the code cache cannot call `import()`, so the launcher does that for it. */
const launcherImports = {
  name: "the launcher's imports",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      loader: 'ts',
      contents: readFileSync(path, 'utf8')
        .replace(/\bimport(?=\((url|'@vscode\/ripgrep')\))/g, 'importModule')
        .replaceAll('import.meta.url', urlOf(path)),
    }));
  },
};

async function link(contents, { define, ...options }) {
  const { outputFiles } = await build({
    ...options,
    stdin: { contents, resolveDir: '.' },
    splitting: false,
    format: 'cjs',
    supported: { 'dynamic-import': false, 'template-literal': false },
    define: { ...define, 'import.meta.url': 'scriptUrl' },
    banner: { js: '(function(module,require,scriptUrl,importModule){"use strict";' },
    footer: { js: '})' },
  });
  // One character past ASCII doubles the memory that the source takes. With no templates, only regexes hold any.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped);
  return `// ${createHash('sha256').update(text).digest('hex')}\n${text}`;
}

const importOf = (folder, module) => `import('./${posix.join(folder, module)}')`;

/** `manifests` pairs each built-in plugin's folder with its manifest. */
export function linkCommand(name, manifests, options) {
  const [folder, { commands }] = manifests.find(([, manifest]) => manifest.commands?.[name]);
  const services = manifests.flatMap(([folder, { standalone = {} }]) =>
    Object.entries(standalone).map(
      ([id, module]) => `'${id}': async () => (await ${importOf(folder, module)}).default`,
    ),
  );
  const entry = `import command from './${posix.join(folder, commands[name].entry)}';
    import { linked } from './launcher/linked.ts';
    export const run = linked(command, { ${services} });`;
  return link(entry, {
    ...options,
    minifyIdentifiers: true,
    alias: { 'replwright/plugin': './kernel/values.ts' },
    // The clock only paces work, and the global one would load all of perf_hooks.
    define: { 'performance.now': 'Date.now' },
    plugins: [loadedOnCall, launcherImports],
  });
}

/** `modules` holds what the kernel would import from the built-in plugins, by URL. */
export function linkServer(manifests, options) {
  const modules = manifests.flatMap(([folder, { commands, standalone, ...served }]) =>
    (JSON.stringify(served).match(/(?<=")\.\/[^"]+\.ts(?=")/g) ?? []).map((module) => {
      const built = posix.join('..', folder, module.replace(/ts$/, 'js'));
      return `[new URL('${built}', import.meta.url)]: () => ${importOf(folder, module)}`;
    }),
  );
  const entry = `export { main } from './kernel/cli/main.ts'; export const modules = { ${modules} };`;
  return link(entry, { ...options, plugins: [slim, launcherImports] });
}
