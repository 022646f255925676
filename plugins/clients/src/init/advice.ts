import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type CommandHost, didYouMean, messageOf } from 'replwright/plugin';
import { CLIENTS, type Client, hasOwnTools, type Machine } from './clients.js';
import { launchOf, type Server } from './entries.js';
import { isOnPath } from './launch.js';

const PROFILE = '--config-profile cli-assist';
const MODEL_KEYS = ['ANTHROPIC_API_KEY', 'GEMINI_API_KEY', 'OPENAI_API_KEY'];
const WITHOUT_AGENTS = /config-profile[ =]:?cli-assist(-full)?( |$)|disable-plugins[ =][^-]*\bagents\b/;

function isInstalled({ signs, file }: Client, machine: Machine): boolean {
  if (typeof file !== 'string') return existsSync(dirname(file(machine)));
  return signs !== undefined && (isOnPath(signs.program) || existsSync(join(machine.home, signs.folder)));
}

function advisedCommand(name: string, client: Client): string {
  const parts = [client.hook && '--hook', client.skills && '--skill', hasOwnTools(client) && `-- ${PROFILE}`];
  return ['replwright init', name, ...parts].filter(Boolean).join(' ');
}

/** The server's agents appear whenever it sees a model's key, which the user may have meant for the client. */
export function keyWarning({ title, passesKeys }: Client, options: string[]): string | undefined {
  const key = MODEL_KEYS.find((name) => process.env[name]);
  if (!key || !passesKeys || WITHOUT_AGENTS.test(options.join(' '))) return undefined;
  return `${key} is set, and ${title} passes it on to the server. Four agent tools then appear, and spend that key when they are called. To turn them off, add \`-- ${PROFILE}\` to init, or put :disable-plugins [:agents] in .clojure-mcp/config.edn.`;
}

export function profileAdvice(client: Client, options: string[]): string | undefined {
  if (!hasOwnTools(client) || options.some((word) => word.includes('config-profile'))) return undefined;
  return `${client.title} has file and shell tools of its own. To leave ours out, add \`-- ${PROFILE}\` to init.`;
}

/** A warning and no refusal, since the plugin that has a flag may be added later. */
export async function optionsWarning(
  options: string[],
  projectDir: string | undefined,
  host: CommandHost,
): Promise<string | undefined> {
  const flags = await host.flags([...(projectDir ? ['--project-dir', projectDir] : []), ...options]);
  const known = [...Object.keys(flags), 'http', 'bind'].map((name) => `--${name}`);
  const words = options.flatMap((word) => (word.startsWith('--') ? word.split('=') : word));
  const unknown = words.find((word) => word.startsWith('--') && !known.includes(word));
  const profile = words.find((_, index) => words[index - 1] === '--config-profile');
  const fault = unknown
    ? `There is no option ${unknown}.${didYouMean(unknown, known)}`
    : profile &&
      (await host
        .plugins({ 'config-profile': profile, 'project-dir': projectDir })
        .then(() => '', messageOf));
  return fault ? `The server will not start like this. ${fault}` : undefined;
}

/** What `init` says with no client named. */
export function overview(server: Server, machine: Machine): string {
  const installed = [...CLIENTS].filter(([, client]) => isInstalled(client, machine));
  const advised = installed.map(
    ([name, client]) => `  ${client.title.padEnd(15)} ${advisedCommand(name, client)}`,
  );
  const places = [...CLIENTS].map(
    ([name, { file }]) =>
      `  replwright init ${name.padEnd(15)} ${typeof file === 'string' ? file : file(machine)}`,
  );
  const entry = JSON.stringify({ mcpServers: { [server.name]: launchOf(server) } }, null, 2);
  return [
    advised.length > 0
      ? `These clients are installed. Run the command for the one that you use:\n${advised.join('\n')}`
      : 'No client was found on this machine.',
    `Name a client, and the server is added to its file:\n${places.join('\n')}`,
    'With --shared, the entry names no path of this machine, and your team can commit it.',
    `Most other clients take this:\n${entry}`,
    ...installed.flatMap(([, client]) => keyWarning(client, []) ?? []).slice(0, 1),
  ].join('\n\n');
}
