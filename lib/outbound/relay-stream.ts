import { isGateError } from '@/lib/core/errors';
import { isJsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { STREAM_HEADERS } from '@/lib/domain/models/answer';
import { AnswerReader } from '@/lib/domain/models/dialects';
import type { Dialect } from '@/lib/domain/models/endpoints';
import { EventSplitter, type StreamEvent } from '@/lib/domain/models/event-splitter';
import type { ModelReply } from './models';
import { headOf, type Keep, relayWhole } from './relay-model';

/** How long a finished tool call waits for the end of its answer, and so for the record. */
const HOLD_MS = 3_000;
/** How long a provider may stay on the line after its last event. */
const LINGER_MS = 1_000;

interface Host {
  background: { run(what: string, fields: object, work: () => Promise<void>): unknown };
}

const BROKE_OFF = 'The provider’s stream ended before its answer did.';

const isUsageAlone = ({ data }: StreamEvent) =>
  isJsonObject(data) && isJsonObject(data.usage) && Array.isArray(data.choices) && data.choices.length === 0;

/** The agent's end of a stream. It takes text whether or not the agent is still there. */
class Outlet {
  private agent?: ReadableStreamDefaultController<Uint8Array>;
  private held?: string;
  private timer?: NodeJS.Timeout;
  readonly stream = new ReadableStream<Uint8Array>(
    { start: (controller) => void (this.agent = controller), cancel: () => void (this.agent = undefined) },
    new ByteLengthQueuingStrategy({ highWaterMark: LIMITS.modelAnswerBytes }),
  );

  write(text: string): void {
    if (this.held !== undefined) this.held += text;
    else if ((this.agent?.desiredSize ?? 0) < 0) {
      this.agent?.error(new Error('The agent does not read its model’s answer.'));
      this.agent = undefined;
    } else if (text) this.agent?.enqueue(Buffer.from(text));
  }

  /** Keeps back what is written from now on: for a time, or else until the end. */
  hold(ms?: number): void {
    if (ms === undefined) clearTimeout(this.timer);
    else if (this.held === undefined) this.timer = setTimeout(() => this.release(), ms);
    this.held ??= '';
  }

  /** `instead` takes the place of what was held. */
  close(instead?: string): void {
    this.release(instead);
    this.agent?.close();
  }

  private release(text = this.held ?? ''): void {
    clearTimeout(this.timer);
    this.held = undefined;
    this.write(text);
  }
}

/**
 * Passes a stream on as it comes. Its last event waits until the answer is recorded, and so does a tool call for a
 * short while: clients start a tool at once, and its call is judged against the conversation on the record.
 * The provider is read to its end even if the agent has gone, so that its tokens are counted.
 */
export function relayStream(
  gate: Host,
  reply: ModelReply,
  keep: Keep,
  { dialect, hidesUsage }: { dialect: Dialect; hidesUsage: boolean },
): Response {
  const [outlet, reader, splitter] = [new Outlet(), new AnswerReader(dialect), new EventSplitter()];
  const kept: { stream: string; cut?: true } = { stream: '' };
  let bytes = 0;
  let lingering: NodeJS.Timeout | undefined;

  function pass(raw: string): void {
    const text = reply.mask(raw);
    if ((bytes += Buffer.byteLength(text)) > LIMITS.modelAnswerBytes) kept.cut = true;
    else kept.stream += text;
    outlet.write(text);
  }

  function take(events: StreamEvent[]): void {
    let raw = '';
    for (const event of events) {
      const stage = reader.read(event.data, event.name);
      if (stage) {
        pass(raw);
        raw = '';
        const ends = stage === 'last' || stage === 'failed';
        if (stage !== 'complete') outlet.hold(ends ? undefined : HOLD_MS);
        if (ends) lingering ??= setTimeout(() => reply.close(), LINGER_MS);
      }
      if (!hidesUsage || !isUsageAlone(event)) raw += event.raw;
    }
    pass(raw);
  }

  /** Whether the answer is whole, though no last event may have said so. */
  async function readToEnd(): Promise<boolean> {
    try {
      for await (const chunk of reply.chunks) {
        take(splitter.feed(chunk));
        if (splitter.unfinishedChars > LIMITS.modelAnswerBytes) throw new Error('An event is too long.');
      }
      const last = splitter.end();
      if (last.data === '[DONE]' || isJsonObject(last.data)) take([last]);
      return reader.complete;
    } catch {
      return false;
    }
  }

  void gate.background.run('relay a model’s answer', {}, async () => {
    // Clients take a stream that simply stops for a whole answer.
    if (!(await readToEnd()) && !lingering)
      take(new EventSplitter().feed(`\n\n${reader.errorEvent(BROKE_OFF)}`));
    clearTimeout(lingering);
    outlet.hold();
    try {
      await keep({ ...headOf(reply), ...kept }, reader.tokens, reader.failed);
      outlet.close();
    } catch (error) {
      outlet.close(
        reader.errorEvent(isGateError(error) ? error.message : 'The gate could not record the answer.'),
      );
      throw error;
    }
  });
  return new Response(outlet.stream, {
    status: reply.status,
    headers: { ...reply.headers, ...STREAM_HEADERS },
  });
}

/** Passes a provider's answer on, as a stream if it is one, and has it kept. */
export async function relayReply(
  gate: Host,
  reply: ModelReply,
  keep: Keep,
  { dialect, hidesUsage, asksForStream }: { dialect?: Dialect; hidesUsage: boolean; asksForStream: boolean },
): Promise<Response> {
  // Some servers do not say that a stream is one.
  const type = reply.headers['content-type'] ?? '';
  const isStream =
    reply.status === 200 && (/^text\/event-stream/i.test(type) || (asksForStream && !/json/i.test(type)));
  return dialect && isStream
    ? relayStream(gate, reply, keep, { dialect, hidesUsage })
    : relayWhole(reply, keep, dialect);
}
