import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { isJsonObject, type Json, type JsonObject, objectOf } from '@/lib/core/json';
import { FindRecord } from '@/lib/core/wire-records';
import { isModelAnswer } from '@/lib/domain/models/answer';
import { holdsOnlyDigests } from '@/lib/domain/models/attachments';
import { type Endpoint, ENDPOINTS, PROVIDERS, type Provider, routeOf } from '@/lib/domain/models/endpoints';
import { continuesStored } from '@/lib/domain/models/request';
import type { CompiledContext } from '@/lib/domain/policy/compile';
import type { RecordStep } from '@/lib/domain/run/state';
import { promptOf } from '@/lib/views/runs/conversation/prompt';
import { asRecorded } from './as-recorded';
import { rebuilt } from './rebuilt';

/** What is left out stays as it was recorded. */
export const TurnChange = z.strictObject({
  /** It takes the place of the whole system prompt. */
  system: z.string().optional(),
  model: FindRecord.shape.name.unwrap().min(1).optional(),
  provider: z.enum(PROVIDERS).optional(),
});
export type TurnChange = z.output<typeof TurnChange>;

export interface RecordedTurn {
  step: RecordStep;
  input: Json | undefined;
  output: Json | undefined;
}

interface Request {
  endpoint: Endpoint;
  headers: Record<string, string>;
  body: JsonObject;
  model: string;
  /** It was written anew from the conversation, and so has none of the recorded settings. */
  rebuilt: boolean;
  /** The names of the tools, and the kinds of content, that it lacks. */
  left_out: string[];
}

const NEEDED_HEADERS: Record<Provider, Record<string, string>> = {
  openai: {},
  anthropic: { 'anthropic-version': '2023-06-01' },
};

const endpointAt = (route: string | undefined) => ENDPOINTS.find((each) => routeOf(each) === route);

/** Nothing, unless the proxy relayed it. Turns of release 0.1.0 do not say where they went, but their answers show it. */
function endpointOf({ step, input, output }: RecordedTurn): Endpoint | undefined {
  if (step.sent_as || !isModelAnswer(output)) return endpointAt(step.sent_as?.route);
  if (objectOf(input).messages === undefined) return endpointAt('/openai/responses');
  const isAnthropics = objectOf(output.json).type ?? output.stream?.includes('event: message_start');
  return endpointAt(isAnthropics ? '/anthropic/v1/messages' : '/openai/chat/completions');
}

/** LangGraph binds tools to a model out of the adapter's sight. Those that the gate gave it are the context's. */
function unrecordedTools(
  { input, output }: RecordedTurn,
  { tools }: CompiledContext,
): JsonObject | undefined {
  if (objectOf(input).tools !== undefined || objectOf(output).tool_calls === undefined) return undefined;
  const defined = [...tools].map(([name, { spec, inputSchema }]) => [
    name,
    { description: spec.description, inputSchema },
  ]);
  return Object.fromEntries(defined) as JsonObject;
}

const refusal = (message: string) => new GateError('wrong_state', message);

/** The provider that a turn is put to, unless the asker names another. */
export function providerFor(turn: RecordedTurn, { spec: { models } }: CompiledContext): Provider | undefined {
  return [endpointOf(turn)?.provider ?? [], PROVIDERS].flat().find((provider) => models?.[provider]);
}

/** What to send to ask a recorded turn again. */
export function requestOf(turn: RecordedTurn, change: TurnChange, context: CompiledContext): Request {
  const { step, input } = turn;
  const { model = step.name, system, provider = providerFor(turn, context) } = change;
  if (!provider || !context.spec.models?.[provider])
    throw refusal(
      `The context ${context.spec.name} has no models.${provider ?? 'openai or models.anthropic'}.`,
    );
  const finished = (
    endpoint: Endpoint,
    made: { body: JsonObject; left_out: string[] },
    isRebuilt: boolean,
  ): Request => ({
    ...{ endpoint, model, body: made.body, rebuilt: isRebuilt, left_out: [...new Set(made.left_out)] },
    headers: { ...NEEDED_HEADERS[provider], ...(!isRebuilt && step.sent_as?.headers) },
  });

  const recorded = endpointOf(turn);
  if (recorded?.provider === provider && recorded.dialect && isJsonObject(input)) {
    if (holdsOnlyDigests(input))
      throw refusal('This turn’s record holds only the digests of its earlier attachments.');
    return finished(recorded, asRecorded(recorded.dialect, input, { system, model }), false);
  }
  const prompt = promptOf(input);
  if (!prompt) throw refusal('This turn’s request is in no form that the gate knows.');
  const { previousResponseId, conversationId } = objectOf(input);
  if (continuesStored(input ?? null) || previousResponseId || conversationId)
    throw refusal('This turn’s provider holds the turns before it, so its request cannot be written anew.');
  const tools = unrecordedTools(turn, context) ?? prompt.tools;
  const made = rebuilt(provider, { ...prompt, tools, system: system ?? prompt.system }, model);
  return finished(endpointAt(made.route) as Endpoint, made, true);
}
