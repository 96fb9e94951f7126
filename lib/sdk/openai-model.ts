import { AsyncLocalStorage } from 'node:async_hooks';
import { Readable } from 'node:stream';
import {
  type Model,
  type ModelRequest,
  type ModelResponse,
  Runner,
  type StreamEvent,
  Usage,
} from '@openai/agents';
import { recordStream, type StreamRecord } from './ai-stream';
import { TrisluiceError } from './errors';
import { idMender } from './gatekeeper';
import type { Run } from './run';

/*
 * To be recorded, a model must be an object, and a runner asks its provider only about a name. The framework tells a
 * model nothing of its runner, so `Runner.run` is wrapped to say which one is at work.
 */
const runners = new AsyncLocalStorage<Runner>();
Runner.prototype.run = new Proxy(Runner.prototype.run, {
  apply: (run, runner: Runner, given) =>
    runners.run(runner, () => Reflect.apply(run, runner, given) as unknown),
});

/** The model that the runner would have chosen for an agent that names `name`, or none. */
async function modelOfRunner(name: string): Promise<Model> {
  const config = runners.getStore()?.config;
  if (!config)
    throw new TrisluiceError(
      'not_configured',
      'This agent’s runner is not known, so no model was asked. Give the agent a Model object.',
    );
  const chosen = name || (config.model ?? name);
  return typeof chosen === 'string' ? config.modelProvider.getModel(chosen) : chosen;
}

export function recordedModel(run: Run, model: string | Model): Model {
  return typeof model === 'string'
    ? recordModel(run, model || 'default', () => modelOfRunner(model))
    : recordModel(run, model.constructor.name, async () => model);
}

type Details = Record<string, number>;

/** A stream gives one set of details, and a whole answer a list of them. */
function used(usage?: {
  inputTokens: number;
  outputTokens: number;
  inputTokensDetails?: Details | Details[];
}) {
  const details = [usage?.inputTokensDetails ?? []].flat();
  const sum = (name: string) => details.reduce((total, each) => total + (each[name] ?? 0), 0) || undefined;
  return {
    input_tokens: usage?.inputTokens,
    output_tokens: usage?.outputTokens,
    cached_input_tokens: sum('cached_tokens'),
    cache_write_tokens: sum('cache_write_tokens'),
  };
}

function recordModel(run: Run, name: string, model: () => Promise<Model>): Model {
  const asked = ({ signal: _signal, tracing: _tracing, ...request }: ModelRequest) => request;
  function mended<Answer extends { output: ModelResponse['output'] }>(
    answer: Answer,
    { input }: ModelRequest,
  ): Answer {
    const mend = idMender(input);
    return {
      ...answer,
      output: answer.output.map((item) =>
        item.type === 'function_call' ? { ...item, callId: mend(item.callId) } : item,
      ),
    };
  }
  return {
    getRetryAdvice: async (failure) => (await model()).getRetryAdvice?.(failure),
    async getResponse(request) {
      const ask = async () => mended(await (await model()).getResponse(request), request);
      const answer = await run.model(name, asked(request), ask, {
        signal: request.signal,
        usage: ({ usage }) => used(usage),
      });
      return { ...answer, usage: new Usage(answer.usage) };
    },
    async *getStreamedResponse(request) {
      async function* events() {
        for await (const event of (await model()).getStreamedResponse(request))
          yield event.type === 'response_done'
            ? { ...event, response: mended(event.response, request) }
            : event;
      }
      const usage = ({ parts }: StreamRecord<StreamEvent>) =>
        used(parts.findLast((part) => part.type === 'response_done')?.response.usage);
      const stream = await recordStream<StreamEvent>({
        open: async () => Readable.toWeb(Readable.from(events())) as ReadableStream<StreamEvent>,
        record: (ask) =>
          run.model(name, { ...asked(request), stream: true }, ask, { signal: request.signal, usage }),
        mustWait: ({ type }) => type === 'response_done',
        stored: (part) => part,
        revived: (part) => part,
      });
      yield* stream as unknown as AsyncIterable<StreamEvent>;
    },
  };
}
