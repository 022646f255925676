import { commandLine } from 'replwright/plugin';
import { isMap, mapAt, type Revised } from './format.js';
import { json, setJson } from './json.js';
import OPENCODE_PLUGIN from './opencode-plugin.txt?raw';

/** How a client is made to run `replwright hook` after each of its own edits. */
export interface HookSetup {
  file: string;
  /** Where the client keeps a team's hooks apart from the user's own. */
  sharedFile?: string | undefined;
  holdsHook(text: string): boolean;
  withHook(text: string, command: string[]): Revised;
  next?: string;
}

const OUR_HOOK = /(replwright|kernel[\\/]bin\.js)['"]? hook$/;

/** Claude Code's shape of settings, which Codex and Gemini CLI share. */
export function settingsHook(event: string, matcher: string, file: string, sharedFile?: string): HookSetup {
  function placeIn(text: string): (string | number)[] | undefined {
    const groups = mapAt(json.parse(text), ['hooks'])[event] ?? [];
    if (!Array.isArray(groups)) throw new Error(`${event} must be a list`);
    for (const [index, group] of groups.entries()) {
      const hooks: unknown[] = isMap(group) && Array.isArray(group.hooks) ? group.hooks : [];
      const at = hooks.findIndex((hook) => isMap(hook) && OUR_HOOK.test(String(hook.command)));
      if (at >= 0) return ['hooks', event, index, 'hooks', at, 'command'];
    }
    return undefined;
  }
  return {
    file,
    sharedFile,
    holdsHook: (text) => placeIn(text) !== undefined,
    withHook(text, words) {
      const [place, command] = [placeIn(text), commandLine(words)];
      const group = { matcher, hooks: [{ type: 'command', command }] };
      return { text: place ? setJson(text, place, command) : setJson(text, ['hooks', event, -1], group) };
    },
  };
}

const isOurPlugin = (text: string) => text.startsWith('// Written by `replwright init');

/** opencode has no command hooks, so a module of ours sends the event. */
export const opencodePlugin: HookSetup = {
  file: '.opencode/plugins/replwright.js',
  holdsHook: isOurPlugin,
  withHook(text, words) {
    if (text && !isOurPlugin(text)) throw new Error('it is not the plugin that init writes. Rename it');
    return { text: OPENCODE_PLUGIN.replace('COMMAND', () => JSON.stringify(words)) };
  },
};
