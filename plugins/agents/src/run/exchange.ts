import type { ModelMessage, ToolResultPart } from 'ai';
import { type Content, type Conversation, type ToolInfo, type ToolResult, textOf } from 'replwright/plugin';
import type { Connection } from '../models/connect.js';
import { ModelFailure } from '../models/failure.js';
import { lastMessages } from './memory.js';
import type { Call, Message, ResultMessage } from './messages.js';
import { replay, resultPart } from './replay.js';
import { type Step, takeStep } from './step.js';

export interface Watcher {
  progress?(message: string): void;
  /** Sees every piece of an answer as it arrives; the text is empty for what is not prose. */
  streaming?(text: string): void;
  calling?(call: Call): void;
  notice?(text: string): void;
  /** The run waits for this before it goes on. */
  added?(message: Message): void | Promise<void>;
}

export interface ExchangeParts {
  connection: Connection;
  kernel: Conversation;
  system: string;
  tools: ToolInfo[];
  past: Message[];
  signal: AbortSignal;
  watcher: Required<Watcher>;
}

const refusal = (text: string): ToolResult => ({ content: [{ type: 'text', text }], isError: true });

const asText = (block: Content): Content => {
  if (block.type === 'resource' && 'text' in block.resource)
    return { type: 'text', text: block.resource.text };
  return block.type === 'text' ? block : { type: 'text', text: `[${block.type}]` };
};

const withoutThinking = (message: ModelMessage): ModelMessage =>
  message.role === 'assistant' && Array.isArray(message.content)
    ? { ...message, content: message.content.filter(({ type }) => type !== 'reasoning') }
    : message;

/** One prompt and the steps that answer it. */
export class Exchange {
  private past: Message[];
  private current: ModelMessage[];

  constructor(
    prompt: string,
    private readonly parts: ExchangeParts,
  ) {
    this.past = parts.past;
    this.current = [{ role: 'user', content: prompt }];
  }

  /** Asks the model and runs its calls, in order: a later one may depend on an earlier. */
  async step(): Promise<Step> {
    const step = await this.ask();
    const { calls, native } = step;
    const results: ToolResultPart[] = [];
    for (const call of calls) results.push(await this.run(call));
    this.current.push(...native, { role: 'tool', content: results });
    return step;
  }

  private async ask(): Promise<Step> {
    const { connection, system, tools, signal, watcher } = this.parts;
    signal.throwIfAborted();
    let text = '';
    const streaming = (piece: string) => {
      text += piece;
      watcher.streaming(piece);
    };
    const messages = [...replay(this.past), ...this.current];
    const request = { system, messages, tools, signal, streaming, notice: watcher.notice };
    let step: Step;
    try {
      step = await takeStep(connection, request);
    } catch (error) {
      if (text) await watcher.added({ role: 'assistant', text });
      if (text || !(error instanceof ModelFailure && error.overfull) || this.past.length === 0) throw error;
      this.past = lastMessages(this.past, Math.floor(this.past.length / 2));
      // Claude refuses its own thinking once the messages before it have changed.
      if (connection.model.provider === 'anthropic') this.current = this.current.map(withoutThinking);
      watcher.notice('The history was too long for the model, so its older messages were not sent.');
      return this.ask();
    }
    await watcher.added({ role: 'assistant', text, ...(step.calls.length > 0 && { calls: step.calls }) });
    return step;
  }

  private async run(call: Call): Promise<ToolResultPart> {
    const { connection, signal, watcher } = this.parts;
    signal.throwIfAborted();
    watcher.calling(call);
    const { content, isError } = await this.resultOf(call);
    const text = textOf({ content: content.map(asText) });
    const message: ResultMessage = {
      role: 'tool',
      id: call.id,
      name: call.name,
      text,
      ...(isError && { isError }),
    };
    await watcher.added(message);
    return resultPart(message, connection.seesImages ? content : []);
  }

  private resultOf({ name, arguments: args }: Call): ToolResult | Promise<ToolResult> {
    const { kernel, tools, signal, watcher } = this.parts;
    const names = tools.map((tool) => tool.name);
    if (!names.includes(name))
      return refusal(`You have no tool ${name}. Yours are: ${names.join(', ') || 'none'}.`);
    if (typeof args === 'string') return refusal('The arguments are not a JSON object. Send the call again.');
    return kernel.call(name, args, {
      signal,
      progress: (message) => watcher.progress(`${name}: ${message}`),
    });
  }
}
