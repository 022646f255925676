import { defaultSettingsMiddleware, wrapLanguageModel } from 'ai';
import type { Provider } from './providers.js';
import type { Model } from './resolve.js';
import { type Options, thinkingOptions } from './thinking.js';

type LanguageModel = ReturnType<typeof wrapLanguageModel>;

export interface Connection {
  model: Model;
  language: LanguageModel;
  /** Chat Completions has no place for an image in a tool's result. */
  seesImages: boolean;
}

interface ProviderModel {
  language: LanguageModel;
  options: Options;
  chat?: boolean;
}

// Otherwise the library prints its warnings, the first of them to stdout. A run reports them itself.
globalThis.AI_SDK_LOG_WARNINGS ??= false;

const MAKERS: Record<
  Provider,
  (model: Model, access: { apiKey: string; baseURL?: string }) => Promise<ProviderModel>
> = {
  async anthropic({ id, settings: { anthropic: own = {} } }, { apiKey, baseURL }) {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const headers = own.version ? { 'anthropic-version': own.version } : undefined;
    // Anthropic's own clients take a URL without the version.
    const versioned = baseURL?.replace(/(\/v1)?\/*$/, '/v1');
    const caches = own['cache-system-messages'] || own['cache-tools'];
    return {
      language: createAnthropic({ apiKey, baseURL: versioned, headers })(id),
      options: {
        anthropicBeta: own.beta?.split(/\s*,\s*/),
        cacheControl: caches ? { type: 'ephemeral' } : undefined,
      },
    };
  },
  async google({ id, settings: { google: own = {} } }, access) {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    return {
      language: createGoogleGenerativeAI(access)(id),
      options: { safetySettings: own['safety-settings'], cachedContent: own['cached-content'] },
    };
  },
  async mistral({ id }, access) {
    const { createMistral } = await import('@ai-sdk/mistral');
    return { language: createMistral(access)(id), options: {}, chat: true };
  },
  async openai({ id, api, settings: { openai: own = {} } }, access) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    const openai = createOpenAI({
      ...access,
      organization: own['organization-id'],
      project: own['project-id'],
    });
    const chat = api === 'chat';
    return {
      language: chat ? openai.chat(id) : openai.responses(id),
      chat,
      options: {
        // The Responses API keeps each exchange on OpenAI's side unless it is told not to.
        store: own.store ?? (chat ? undefined : false),
        maxCompletionTokens: own['max-completion-tokens'],
        logitBias: own['logit-bias'],
        parallelToolCalls: own['parallel-tool-calls'],
        strictJsonSchema: own['strict-json-schema'],
        serviceTier: own['service-tier'],
        user: own.user,
        metadata: own.metadata,
      },
    };
  },
};

/** Loads the provider's package and binds the model's settings. Nothing is sent yet. */
export async function connect(model: Model): Promise<Connection> {
  const { provider, settings, baseUrl } = model;
  // Given no key, a package would look for one in the environment and send that.
  const made = await MAKERS[provider](model, { apiKey: model.apiKey ?? 'none', baseURL: baseUrl });
  const written = settings['response-format'];
  const format = typeof written === 'string' ? { type: written } : written;
  const middleware = defaultSettingsMiddleware({
    settings: {
      temperature: settings.temperature,
      maxOutputTokens:
        settings['max-tokens'] ?? (made.chat ? undefined : settings.openai?.['max-completion-tokens']),
      topP: settings['top-p'],
      topK: settings['top-k'],
      seed: settings.seed,
      frequencyPenalty: settings['frequency-penalty'],
      presencePenalty: settings['presence-penalty'],
      stopSequences: settings['stop-sequences'],
      responseFormat: format && format.type !== 'text' ? { ...format, type: 'json' } : undefined,
      providerOptions: { [provider]: { ...made.options, ...thinkingOptions(model) } },
    },
  });
  return { model, language: wrapLanguageModel({ model: made.language, middleware }), seesImages: !made.chat };
}
