import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rgPath } from '@vscode/ripgrep';
import { sourcesIn } from '../corpus/support.js';
import { longestWait } from './edit.js';
import { call, interleaved, memory, ours, timed, using } from './support.js';

const FILES = 5000;
const SYMBOLS = 40;
/** About what a model takes between two calls. Time stamps newer than this are not trusted either. */
const PAUSE_MS = 2500;

const homeOf = (folder) => `${folder}-home`;
const start = (folder) => ours(folder, [], { home: homeOf(folder) });
const forget = (folder) => rm(homeOf(folder), { recursive: true, force: true });

const nameOf = (text) => /^\(ns\s+([\w-]+\.[\w.-]+)/m.exec(text)?.[1];

function functionIn(text) {
  const name = /^\(defn ([a-z]+-[a-z-]+)\s/m.exec(text)?.[1];
  return name && nameOf(text) && `${nameOf(text)}/${name}`;
}

/** Copies real source until there are `count` files. Each copy is a module with namespaces of its own. */
function grow(source, to, count) {
  const files = sourcesIn(source).map((path) => [relative(source, path), readFileSync(path, 'utf8')]);
  const roots = new Set(files.flatMap(([, text]) => nameOf(text)?.split('.')[0] ?? []));
  for (const builtIn of ['clojure', 'cljs']) roots.delete(builtIn);
  const names = [...roots].join('|').replaceAll('-', '[-_]');
  const vars = [];
  for (let index = 0; index < count; index++) {
    const copy = Math.floor(index / files.length);
    const [path, original] = files[index % files.length];
    const text = original.replace(new RegExp(`(?<=[\\s(['])(${names})(?=\\.\\w)`, 'g'), `$1${copy}`);
    const target = join(to, `m${copy}`, path.replace(new RegExp(`(?<=/)(${names})(?=/)`), `$1${copy}`));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
    if (copy === 0) vars.push(functionIn(text));
  }
  return vars.filter(Boolean).filter((_, index) => index % 7 === 3);
}

/** One function from every so many files, spread over the whole folder, and the largest file. */
export function sampleOf(folder, count) {
  const files = sourcesIn(folder);
  const vars = files.flatMap((path) => functionIn(readFileSync(path, 'utf8')) ?? []);
  const size = files.reduce((sum, path) => sum + statSync(path).size, 0);
  const at = (index) => vars[Math.floor(((index + 0.5) * vars.length) / count)];
  const [path] = files
    .filter((one) => /\.clj[sc]?$/.test(one))
    .sort((a, b) => statSync(b).size - statSync(a).size);
  const largest = { path, namespace: nameOf(readFileSync(path, 'utf8')) };
  return {
    files: files.length,
    size,
    largest,
    symbols: Array.from({ length: count }, (_, index) => at(index)),
  };
}

/** The three kinds of search, each beside ripgrep's for the same name. */
async function searches(folder, symbols) {
  const symbolAt = (round) => symbols.at((round * 7) % symbols.length);
  const find = (client, round) =>
    timed(() => call(client, 'find_references', { symbol: symbolAt(round) }, 'reference'));
  const ripgrep = (round) =>
    timed(() => execFileSync(rgPath, ['-nF', symbolAt(round).split('/')[1], folder], { maxBuffer: 2 ** 28 }));
  const afterStart = (round) => using(start(folder), (client) => find(client, round));
  const first = await interleaved(9, [(round) => forget(folder).then(() => afterStart(round)), ripgrep]);
  const later = await using(start(folder), async (client) => {
    await find(client, -1);
    await sleep(PAUSE_MS);
    return interleaved(SYMBOLS - 4, [(round) => find(client, round), ripgrep]);
  });
  return { first, later, restart: await interleaved(9, [afterStart, ripgrep]) };
}

async function lintOf(folder) {
  await forget(folder);
  return using(start(folder), async (client) => {
    const begun = performance.now();
    const wait = await longestWait(client, () => call(client, 'clojure_lint', {}, 'built-in'));
    return { time: performance.now() - begun, wait, peak: memory(client, 'VmHWM') };
  });
}

export function givenSource() {
  const source = process.env.REPLWRIGHT_BENCH_SOURCE;
  if (!source) console.error('These rows need REPLWRIGHT_BENCH_SOURCE, a folder of Clojure source.');
  return source;
}

/** On a copy of the folder that REPLWRIGHT_BENCH_SOURCE names, which should have about 5,000 files. */
export async function analysis(dir, row) {
  const source = givenSource();
  if (!source) return;
  const folder = join(dir, 'project');
  cpSync(source, folder, { recursive: true });
  const { files, size, symbols } = sampleOf(folder, SYMBOLS);
  await sleep(PAUSE_MS);
  const { first, restart, later } = await searches(folder, symbols);
  row(`The first \`find_references\` in ${files} files, against \`rg\``, ...first, 'ms', 6);
  row('The same after a restart', ...restart, 'ms', 3);
  row('A later one, for another name', ...later, 'ms', 0.5);
  const { peak, wait } = await lintOf(folder);
  row("Peak memory of a whole lint, against the source's size", peak, size / 2 ** 20, 'MB', 8);
  row('The longest wait of another request during that lint, against 100 ms', wait, 100, 'ms', 1);
}

/** On copies of that source. It takes some minutes, and half a gigabyte of disk. */
export async function tenfold(dir, row) {
  const source = givenSource();
  if (!source) return;
  const [small, large] = [join(dir, 'small'), join(dir, 'large')];
  const symbols = grow(source, small, FILES);
  grow(source, large, 10 * FILES);
  await sleep(PAUSE_MS);
  const [few, many] = [await searches(small, symbols), await searches(large, symbols)];
  for (const kind of ['first', 'restart', 'later'])
    row(`A search (${kind}) in 50,000 files, against 5,000`, many[kind][0], few[kind][0], 'ms', 12);
  const [short, long] = [await lintOf(small), await lintOf(large)];
  row('A whole lint of 50,000 files, against 5,000', long.time, short.time, 'ms', 12);
  row('Its peak memory, against that for 5,000', long.peak, short.peak, 'MB', 10);
  row('The longest wait of another request during it, against 100 ms', long.wait, 100, 'ms', 1);
}
