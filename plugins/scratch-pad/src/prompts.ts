import type { Prompt } from 'replwright/plugin';
import { explainMiss, getPath, showPath } from './data.js';
import { withNotices } from './pad.js';

const SUMMARY_KEY = 'chat_session_summary';
const keyArgument = { name: 'chat_session_key', description: `Its key in the scratch pad (${SUMMARY_KEY})` };
const PLACE = 'A name in .clojure-mcp, or a path';

const NOT_KEPT =
  ' Then tell me that the summary is lost when the server restarts, unless I save the pad with the scratch-pad-save-as prompt or set :scratch-pad-load true beforehand.';

const summarize = (kept: boolean): Prompt => ({
  name: 'chat-session-summarize',
  description: 'Has the assistant store a summary of this chat in the scratch pad.',
  arguments: [keyArgument],
  get({ chat_session_key: key }, { use }) {
    if (
      !use('kernel')
        .tools()
        .some(({ name }) => name === 'scratch_pad')
    )
      throw new Error('This prompt needs the scratch_pad tool, which is disabled. Add it with --add-tools.');
    return `Summarise this chat for an assistant that will go on without having seen it: the goal, what is done and how it was checked, the decisions and their reasons, the files and namespaces involved, what the REPL holds, and the next steps. Store the summary as one string with the scratch_pad tool: op set_path, path ${showPath([key || SUMMARY_KEY])}.${kept ? '' : NOT_KEPT}`;
  },
});

const resume: Prompt = {
  name: 'chat-session-resume',
  description: 'Goes on from a summary that chat-session-summarize stored.',
  arguments: [keyArgument],
  async get({ chat_session_key: key }, { use, signal }) {
    const pad = await use('scratch-pad');
    const data = await pad.read(signal);
    const path = [key || SUMMARY_KEY];
    const summary = getPath(data, path) ?? undefined;
    if (summary === undefined) {
      const cure = pad.file ? '' : ' The pad outlasts a restart only with :scratch-pad-load true.';
      return withNotices(
        pad.takeNotices(),
        `I wanted to go on from an earlier chat, but its summary is not in the scratch pad. ${explainMiss(data, path)}${cure} Tell me so, and ask what to work on.`,
      );
    }
    const text = typeof summary === 'string' ? summary : JSON.stringify(summary, null, 2);
    return `We are going on from an earlier chat, whose summary follows. Files and the REPL may have changed since, so look before you rely on it. Tell me briefly where we were and what you would do next.\n\n${text}`;
  },
};

export function padPrompts(ownFile: string, kept: boolean): Prompt[] {
  return [
    summarize(kept),
    resume,
    {
      name: 'scratch-pad-load',
      aliases: ['ACT/scratch_pad_load'],
      writes: kept,
      description: "Adds a file's keys to the scratch pad.",
      arguments: [{ name: 'file_path', description: `${PLACE} (default: the pad's own file)` }],
      get: async ({ file_path }, context) =>
        (await import('./transfer.js')).loadFile(file_path || ownFile, context),
    },
    {
      name: 'scratch-pad-save-as',
      aliases: ['ACT/scratch_pad_save_as'],
      writes: true,
      description: 'Saves the scratch pad in a file.',
      arguments: [{ name: 'file_path', description: PLACE, required: true }],
      get: async ({ file_path = '' }, context) =>
        (await import('./transfer.js')).saveFile(file_path, context),
    },
  ];
}
