// Starts the built server once, and keeps its code cache, so that this Node's first start and first search are quick too.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export async function warmUp() {
  const home = mkdtempSync(join(tmpdir(), 'replwright-build-'));
  const cwd = join(home, 'project');
  try {
    mkdirSync(join(cwd, '.clojure-mcp'), { recursive: true });
    writeFileSync(join(cwd, '.clojure-mcp/config.edn'), '{:cljfmt true}');
    // Our own Clojure has most of the forms that the analysis knows.
    cpSync('plugins/repl/src/clojure', join(cwd, 'src'), { recursive: true });
    cpSync('test/example-project', cwd, { recursive: true });
    const { connect } = await import(pathToFileURL('dist/kernel/index.js'));
    const args = [resolve('dist/kernel/bin.js')];
    const client = await connect({ command: process.execPath, args, cwd, env: { REPLWRIGHT_HOME: home } });
    try {
      await client.tools();
      for (const symbol of ['shop.cart/total', 'clojure.core/str']) {
        const { text, isError } = await client.call('find_references', { symbol });
        if (isError) throw new Error(`The built server does not work: ${text}`);
      }
    } finally {
      await client.close();
    }
    const saved = join(home, '.local/state/replwright/code-cache');
    mkdirSync('dist/kernel/code-cache');
    // A copy would keep the mode, which lets only this user read it.
    for (const name of readdirSync(saved))
      writeFileSync(`dist/kernel/code-cache/${name}`, readFileSync(join(saved, name)));
  } finally {
    rmSync(home, { recursive: true });
  }
}
