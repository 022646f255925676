import { type Conversation, messageOf, type Session } from 'replwright/plugin';
import { type Agent, toolsOf } from '../agent.js';
import { connect } from '../models/connect.js';
import { resolveModel } from '../models/resolve.js';
import type { Setup } from '../setup.js';
import type { Written } from './changes.js';
import { Exchange, type Watcher } from './exchange.js';
import type { Message } from './messages.js';
import type { Step } from './step.js';
import { systemMessage } from './system.js';

const MAX_STEPS = 50;

export interface Run {
  prompt: string;
  past: Message[];
  setup: Setup;
  /** The caller's. The agent works in a fork of it, with a read guard of its own. */
  conversation: Conversation;
  signal: AbortSignal;
  watcher: Watcher;
}

export interface Outcome extends Written {
  /** The prompt and all that followed, as far as the run came. */
  messages: Message[];
  /** The model's last words. */
  answer: string;
  /** Why it did not finish, with the cure. */
  failure: string | undefined;
  /** Whether the answer ends at the token limit. */
  isCut: boolean;
  notices: string[];
}

/** Gives the step that answers. */
async function work(agent: Agent, run: Run, kernel: Session, watcher: Required<Watcher>): Promise<Step> {
  const { prompt, past, setup, signal } = run;
  const connection = await connect(resolveModel(agent.model, setup));
  const system = await systemMessage(agent, setup, kernel, signal, watcher.notice);
  const tools = toolsOf(agent, kernel.tools(), setup.agents).filter(
    ({ name }) => !kernel.lineage.includes(name),
  );
  const exchange = new Exchange(prompt, { connection, kernel, system, tools, past, signal, watcher });
  const limit = agent['max-steps'] ?? MAX_STEPS;
  for (let step = 1; step <= limit; step++) {
    watcher.progress(`step ${step}`);
    const taken = await exchange.step();
    if (taken.calls.length === 0) return taken;
  }
  throw new Error(
    `The agent stopped unfinished at its limit of ${limit} steps. Split the task, or raise :max-steps.`,
  );
}

/** Runs an agent on one prompt. A failure is part of the outcome, so that what was done is still told. */
export async function runAgent(agent: Agent, run: Run): Promise<Outcome> {
  const { progress = () => {}, streaming = () => {}, calling = () => {}, notice, added } = run.watcher;
  const messages: Message[] = [{ role: 'user', text: run.prompt }];
  const notices = new Set<string>();
  const watcher: Required<Watcher> = {
    progress,
    streaming,
    calling,
    notice(text) {
      if (!notices.has(text)) notice?.(text);
      notices.add(text);
    },
    added(message) {
      messages.push(message);
      return added?.(message);
    },
  };
  const kernel = run.conversation.fork(agent.name);
  try {
    const changes = kernel.use('agents.changes');
    const ending = await work(agent, run, kernel, watcher).then(
      ({ isCut }) => ({ isCut, failure: undefined }),
      (error: unknown) => ({
        isCut: false,
        failure: run.signal.aborted ? 'The run was cancelled.' : messageOf(error),
      }),
    );
    const answer = messages.findLast(({ role }) => role === 'assistant')?.text.trim() ?? '';
    return { messages, answer, ...ending, notices: [...notices], ...changes.all() };
  } finally {
    await kernel.close();
  }
}
