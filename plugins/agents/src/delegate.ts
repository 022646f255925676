import type { CallContext } from 'replwright/plugin';
import { type Agent, memorySize } from './agent.js';
import { lastMessages } from './run/memory.js';
import { type Outcome, runAgent } from './run/run.js';

const HEARTBEAT_MS = 5000;

/** Runs an agent for a client or for another agent, with that client's memory of it. */
export async function delegate(agent: Agent, prompt: string, context: CallContext): Promise<Outcome> {
  const { use, signal } = context;
  const memory = use('agents.memory');
  const conversation = use('kernel');
  const remembered = () => memory.get(agent.id) ?? [];
  let reported = 0;
  const progress = (message: string) => {
    reported = Date.now();
    context.progress(`${agent.name}: ${message}`);
  };

  const outcome = await runAgent(agent, {
    prompt,
    past: remembered(),
    setup: use('agents.setup'),
    conversation,
    signal,
    watcher: {
      progress,
      // A client gives up on a call that stays silent, and one answer can take minutes.
      streaming: () => Date.now() - reported > HEARTBEAT_MS && progress('the model is answering'),
      calling: ({ name }) => progress(name),
    },
  });

  // Calls can overlap, so the exchange joins the memory as it is now. A bare prompt would only be repeated.
  if (outcome.messages.length > 1)
    memory.set(agent.id, lastMessages([...remembered(), ...outcome.messages], memorySize(agent)));
  if (conversation.lineage.length > 0) use('agents.changes').addDelegated(outcome);
  return agent['track-file-changes'] === false ? { ...outcome, diff: '' } : outcome;
}
