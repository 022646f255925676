import { type JSONSchema7, jsonSchema, type ModelMessage, streamText, type ToolSet } from 'ai';
import type { ToolInfo } from 'replwright/plugin';
import type { Connection } from '../models/connect.js';
import { failureOf, ModelFailure } from '../models/failure.js';
import type { Call } from './messages.js';

export interface StepRequest {
  system: string;
  messages: ModelMessage[];
  tools: ToolInfo[];
  signal: AbortSignal;
  /** Sees every piece of the stream; the text is empty for thinking and for a call's arguments. */
  streaming(text: string): void;
  notice(text: string): void;
}

export interface Step {
  calls: Call[];
  /** Whether it ends at the token limit. */
  isCut: boolean;
  /** The answer as its provider wants it back in this run, with signed thinking. */
  native: ModelMessage[];
}

/** With no `execute` and no validator, the library leaves each call to the kernel's path. */
function toolSet(tools: ToolInfo[], { model }: Connection): ToolSet {
  // OpenAI's strict mode would make every optional argument required.
  const strict = model.provider === 'openai' ? false : undefined;
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      { description, strict, inputSchema: jsonSchema(inputSchema as JSONSchema7) },
    ]),
  );
}

/** One request to the model. An answer that did not arrive whole throws, so none of its calls is run. */
export async function takeStep(connection: Connection, request: StepRequest): Promise<Step> {
  const { model, language } = connection;
  const { system, messages, tools, signal, streaming, notice } = request;
  const { timeout, 'max-retries': maxRetries } = model.settings;
  const calls: Call[] = [];
  try {
    const result = streamText({
      model: language,
      system: system || undefined,
      messages,
      tools: toolSet(tools, connection),
      abortSignal: signal,
      timeout,
      maxRetries,
      // Errors are taken from the stream; the default handler would print them too.
      onError: () => {},
    });
    for await (const part of result.fullStream) {
      streaming(part.type === 'text-delta' ? part.text : '');
      if (part.type === 'error') throw part.error;
      if (part.type === 'abort')
        throw new ModelFailure(
          `The model ${model.name} did not finish within ${timeout} ms. Raise its :timeout.`,
        );
      if (part.type === 'tool-call')
        calls.push({ id: part.toolCallId, name: part.toolName, arguments: part.input });
    }
    const reason = await result.finishReason;
    const raw = await result.rawFinishReason;
    if (reason === 'error' || (reason === 'other' && !raw)) throw new Error(raw ?? 'the stream ended early');
    if (reason === 'content-filter')
      throw new ModelFailure(
        `The model ${model.name} declined to answer. Reword the task, or use another model.`,
      );
    const isCut = reason === 'length';
    if (isCut) notice(`The answer was cut at the token limit. Raise :max-tokens for ${model.name}.`);
    for (const warning of (await result.warnings) ?? []) {
      if (warning.type === 'unsupported')
        notice(`${model.name}: ${warning.details ?? `${warning.feature} is not supported and was not sent`}`);
    }
    return {
      calls,
      isCut,
      native: (await result.response).messages.filter(({ role }) => role === 'assistant'),
    };
  } catch (error) {
    throw error instanceof ModelFailure ? error : failureOf(error, model);
  }
}
