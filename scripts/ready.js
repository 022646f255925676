// Installs the build tools when they are missing and builds when dist/ is stale.
// It prints to stderr only, because `npm start` goes on to speak MCP on stdout.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const SOURCES = [
  'kernel',
  'launcher',
  'helpers',
  'test-kit',
  'plugins',
  'config',
  'plugin-template',
  'plugin-template/test',
  'scripts',
  'package.json',
];
const STAMP = 'dist/.built';

function modified(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  // One plugin is itself called test.
  const skipped = path === 'plugins' ? [] : ['node_modules', 'test'];
  const inside = readdirSync(path).filter((name) => !skipped.includes(name));
  return Math.max(stats.mtimeMs, ...inside.map((name) => modified(join(path, name))));
}

function run(command, args, options) {
  const { status } = spawnSync(command, args, { stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) process.exit(status ?? 1);
}

if (!modified('node_modules/esbuild/package.json') || !modified('node_modules/vitest/package.json')) {
  // Under `npm install --global` or `npm pack --dry-run`, the outer command's flags are in the environment.
  const flags = '--ignore-scripts --include=dev --global=false --location=project --dry-run=false --prefix .';
  run(`npm ci ${flags} --no-audit --no-fund --loglevel=error`, [], { shell: true });
}
if (process.argv.includes('--force') || modified(STAMP) < Math.max(...SOURCES.map(modified))) {
  run(process.execPath, ['scripts/build.js', '--types']);
  writeFileSync(STAMP, '');
}
