import { isJsonObject, type Json, type JsonObject, objectOf } from '@/lib/core/json';
import type { Tokens } from '@/lib/core/wire-records';
import type { Dialect } from './endpoints';

/**
 * What an event says of its answer. After `actionable` a client may start a tool. After `complete` the answer is
 * whole though more may follow, and after `last` or `failed` nothing does.
 */
export type Stage = 'actionable' | 'complete' | 'last' | 'failed';

interface Reading {
  /** Of the counts that the answer has given so far. */
  input(usage: Usage): number | undefined;
  output(usage: Usage): number | undefined;
  stageOf(event: JsonObject): Stage | undefined;
  /** An event that the API's clients raise as an error. */
  errorEvent(message: string): string;
}

type Usage = Partial<Record<string, number>>;

const MOST_TOKENS = 1e12;
/** Where a usage says what its input was made of. */
const DETAILS = ['prompt_tokens_details', 'input_tokens_details', 'cache_creation'];
const named = (data: JsonObject) => `event: ${String(data.type)}\ndata: ${JSON.stringify(data)}\n\n`;
const errorOf = (message: string) => ({ type: 'api_error', code: 'upstream_failed', message });

const DIALECTS: Record<Dialect, Reading> = {
  chat: {
    // Servers that also give Anthropic's cache counts have them in `prompt_tokens` already.
    input: (usage) => usage.prompt_tokens ?? usage.input_tokens,
    output: (usage) => usage.completion_tokens ?? usage.output_tokens,
    stageOf({ choices }) {
      const reasons = [choices].flat().map((choice) => isJsonObject(choice) && choice.finish_reason);
      if (reasons.includes('error')) return 'failed';
      return reasons.some(Boolean) ? 'complete' : undefined;
    },
    errorEvent: (message) => `data: ${JSON.stringify({ error: errorOf(message) })}\n\n`,
  },
  responses: {
    input: (usage) => usage.input_tokens,
    output: (usage) => usage.output_tokens,
    stageOf(event) {
      if (event.type === 'response.failed' || event.status === 'failed') return 'failed';
      if (event.type === 'response.completed' || event.type === 'response.incomplete') return 'last';
      const isCall = String(objectOf(event.item).type).endsWith('_call');
      return event.type === 'response.output_item.done' && isCall ? 'actionable' : undefined;
    },
    errorEvent: (message) => named({ ...errorOf(message), type: 'error', error: errorOf(message) }),
  },
  messages: {
    input({ input_tokens, cache_creation_input_tokens, cache_read_input_tokens }) {
      const counts = [input_tokens, cache_creation_input_tokens, cache_read_input_tokens];
      return counts.reduce((sum, count) => (count === undefined ? sum : (sum ?? 0) + count));
    },
    output: (usage) => usage.output_tokens,
    stageOf(event) {
      if (event.type === 'message_stop') return 'last';
      return objectOf(event.delta).stop_reason ? 'complete' : undefined;
    },
    errorEvent: (message) => named({ type: 'error', error: errorOf(message) }),
  },
};

/** Follows one answer, whole or event by event, for its tokens and for how it ends. */
export class AnswerReader {
  failed = false;
  complete = false;
  private readonly usage: Usage = {};
  private readonly reading: Reading;
  private inToolUse = false;

  constructor(dialect: Dialect) {
    this.reading = DIALECTS[dialect];
  }

  /** `name` is the event's, and `value` its data: JSON, or else text. */
  read(value: Json | undefined, name?: string): Stage | undefined {
    const event = isJsonObject(value) ? value : {};
    for (const holder of [event, objectOf(event.message), objectOf(event.response)]) this.count(holder);
    const stage = this.stageOf({ type: name ?? null, ...event }, value === '[DONE]', name);
    this.failed ||= stage === 'failed';
    this.complete ||= stage === 'complete' || stage === 'last';
    return stage;
  }

  get tokens(): Tokens {
    const bounded = (count?: number) => count && Math.min(count, MOST_TOKENS);
    const { reading, usage } = this;
    // Compatible servers borrow each other's names for these, whichever API they speak.
    const part = (...names: string[]) => bounded(names.map((name) => usage[name]).find(Boolean));
    return {
      input_tokens: bounded(reading.input(usage)),
      output_tokens: bounded(reading.output(usage)),
      cached_input_tokens: part('cached_tokens', 'cache_read_input_tokens', 'prompt_cache_hit_tokens'),
      cache_write_tokens: part('cache_write_tokens', 'cache_creation_input_tokens'),
      cache_write_1h_tokens: part('ephemeral_1h_input_tokens'),
    };
  }

  errorEvent(message: string): string {
    return this.reading.errorEvent(message);
  }

  private stageOf(event: JsonObject, isDone: boolean, name?: string): Stage | undefined {
    if (name === 'error' || event.type === 'error' || event.error) return 'failed';
    if (isDone) return 'last';
    // The event that closes one of Anthropic's blocks does not say what the block was.
    if (event.type === 'content_block_start')
      this.inToolUse = objectOf(event.content_block).type === 'tool_use';
    return event.type === 'content_block_stop' && this.inToolUse ? 'actionable' : this.reading.stageOf(event);
  }

  /** Each count is a running total. A later event may leave one out, or give it as null or as 0. */
  private count(holder: JsonObject): void {
    const usage = objectOf(holder.usage);
    const groups = [usage, ...DETAILS.map((name) => objectOf(usage[name]))];
    for (const [name, count] of groups.flatMap((group) => Object.entries(group))) {
      if (name.endsWith('_tokens') && Number.isSafeInteger(count) && Number(count) >= 0)
        this.usage[name] = Math.max(this.usage[name] ?? 0, Number(count));
    }
  }
}
