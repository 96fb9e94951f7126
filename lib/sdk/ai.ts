import { gateTools, mendingMiddleware } from './ai-tools';
import { APICallError, type ToolSet, type LanguageModelMiddleware, wrapLanguageModel } from 'ai';
import { recordStream, type StreamRecord } from './ai-stream';
import type { AdapterOptions } from './gatekeeper';
import type { Run } from './run';
import type { RecordOptions } from './types';

type Model = Parameters<typeof wrapLanguageModel>[0]['model'];
type Request = Parameters<Model['doGenerate']>[0];
type Answer = Awaited<ReturnType<Model['doGenerate']>>;
type Part =
  Awaited<ReturnType<Model['doStream']>>['stream'] extends ReadableStream<infer Each> ? Each : never;

type AnthropicUsage = { cache_creation?: { ephemeral_1h_input_tokens?: number } } | undefined;

export { resumeMessage } from './ai-tools';

/** The `model` and `tools` to give `generateText`, `streamText` or an agent. The model sees only the tools that it may use. */
export async function gateAi(
  run: Run,
  { model, tools, ...options }: { model: Model; tools: ToolSet } & AdapterOptions,
): Promise<{ model: Model; tools: ToolSet }> {
  return {
    model: wrapLanguageModel({ model, middleware: [recordingMiddleware(run), mendingMiddleware] }),
    tools: await gateTools(run, tools, options),
  };
}

/** The model, with each of its requests and answers in the run's record. */
export function recordModel(run: Run, model: Model): Model {
  return wrapLanguageModel({ model, middleware: recordingMiddleware(run) });
}

export function recordingMiddleware(run: Run): LanguageModelMiddleware {
  return {
    specificationVersion: 'v3',
    async wrapGenerate({ doGenerate, params, model }) {
      const ask = async () => {
        // Headers can hold a key, and the raw bodies repeat the rest.
        const { request, response, ...answer } = await doGenerate();
        const { id, timestamp, modelId } = response ?? {};
        return plain({ ...answer, response: { id, timestamp, modelId } });
      };
      const options = optionsOf<Answer>(params, ({ usage }) => usage);
      const answer = await run.model(model.modelId, requestOf(params), ask, options);
      return { ...answer, response: withDate(answer.response ?? {}) };
    },
    async wrapStream({ doStream, params, model }) {
      const options = optionsOf<StreamRecord<Part>>(
        params,
        ({ parts }) => parts.findLast((part) => part.type === 'finish')?.usage,
      );
      const stream = await recordStream<Part>({
        open: async () => (await doStream()).stream,
        record: (ask) => run.model(model.modelId, { ...requestOf(params), stream: true }, ask, options),
        // A tool must not run for an answer that a restart would not find.
        mustWait: ({ type }) => type === 'tool-call' || type === 'finish',
        stored: plain,
        revived: (part) => (part.type === 'response-metadata' ? withDate(part) : part),
      });
      return { stream };
    },
  };
}

function requestOf({ abortSignal, headers, ...request }: Request) {
  return plain(request);
}

/** Files become base64, which the AI SDK takes as well as bytes. */
function plain<Value>(value: Value): Value {
  const text = JSON.stringify(value, function (this: Record<string, unknown>, key, converted: unknown) {
    const original = this[key];
    if (original instanceof Uint8Array) return Buffer.from(original).toString('base64');
    return original instanceof Error ? { name: original.name, message: original.message } : converted;
  });
  return JSON.parse(text) as Value;
}

function withDate<Holder extends { timestamp?: Date }>(holder: Holder): Holder {
  return { ...holder, timestamp: holder.timestamp && new Date(holder.timestamp) };
}

function optionsOf<Value>(
  request: Request,
  usageOf: (value: Value) => Answer['usage'] | undefined,
): RecordOptions<Value> {
  const whole = (count?: number) =>
    Number.isFinite(count) ? Math.max(0, Math.round(count as number)) : undefined;
  return {
    signal: request.abortSignal,
    usage: (value) => ({
      input_tokens: whole(usageOf(value)?.inputTokens.total),
      output_tokens: whole(usageOf(value)?.outputTokens.total),
      cached_input_tokens: whole(usageOf(value)?.inputTokens.cacheRead),
      cache_write_tokens: whole(usageOf(value)?.inputTokens.cacheWrite),
      cache_write_1h_tokens: whole(
        (usageOf(value)?.raw as AnthropicUsage)?.cache_creation?.ephemeral_1h_input_tokens,
      ),
    }),
    // The AI SDK tries again after some errors, and must do so after the recorded ones too, with no pause.
    describeError: (error) =>
      APICallError.isInstance(error)
        ? { statusCode: error.statusCode, isRetryable: error.isRetryable }
        : undefined,
    reviveError: (recorded) =>
      'isRetryable' in recorded
        ? new APICallError({
            ...(recorded as { message: string }),
            url: '',
            requestBodyValues: undefined,
            responseHeaders: { 'retry-after-ms': '0' },
          })
        : undefined,
  };
}
