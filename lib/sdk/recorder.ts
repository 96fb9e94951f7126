import { messageOf } from '@/lib/core/errors';
import { sha256 } from '@/lib/core/hash';
import type { Json } from '@/lib/core/json';
import type { RecordType } from '@/lib/core/vocabulary';
import type { Recorded } from '@/lib/core/wire-records';
import { hasCode, TrisluiceError } from './errors';
import type { Transport } from './transport';
import type { RecordOptions } from './types';

/** With its output, an input this long still fits in a request. */
const INPUT_BYTES = 2 * 1024 * 1024;
const CUT_CHARS = 100_000;

export interface Subject {
  type: RecordType;
  name: string;
  input?: Json;
}

/** As the record will hold it. An input too long for that is known by its digest and its start. */
export function recordable(input: unknown): Json | undefined {
  const text = JSON.stringify(input) as string | undefined;
  if (text === undefined) return undefined;
  if (Buffer.byteLength(text) <= INPUT_BYTES) return JSON.parse(text) as Json;
  return { cut: true, sha256: sha256(text), start: text.slice(0, CUT_CHARS) };
}

/** The requests about one run's records. */
export class Recorder {
  constructor(
    private readonly transport: Transport,
    private readonly runPath: string,
  ) {}

  /** Answers with the first value that was recorded under this id. */
  add(step_id: string, subject: Subject, fields: object, signal?: AbortSignal): Promise<Recorded> {
    const body = { step_id, ...subject, ...fields };
    return this.transport({ method: 'POST', path: `${this.runPath}/records`, body, signal });
  }

  /** Does `work` unless the record has its outcome. `thrown` is the error itself, if it was thrown just now. */
  async once<Value>(
    step_id: string,
    subject: Subject,
    work: () => Value | Promise<Value>,
    { signal, usage, describeError }: RecordOptions<Value>,
  ): Promise<Recorded & { thrown?: unknown }> {
    const request = { path: `${this.runPath}/records/find`, body: { step_id, ...subject }, signal };
    const found = await this.transport<Recorded>({ method: 'POST', ...request });
    if (found.status !== 'absent') return found;

    const began = performance.now();
    const add = (fields: object) =>
      this.add(step_id, subject, { ...fields, duration_ms: Math.round(performance.now() - began) });
    let output: Value;
    try {
      output = await work();
    } catch (thrown) {
      // Being stopped is no answer, and the work is done again on resuming.
      if (signal?.aborted) throw thrown;
      const error = { name: thrown instanceof Error ? thrown.name : 'Error', message: messageOf(thrown) };
      return { ...(await add({ failed: true, output: { ...error, ...describeError?.(thrown) } })), thrown };
    }
    return add({ output, ...usage?.(output) }).catch((cause: unknown) => {
      if (!hasCode(cause, 'body_too_large')) throw cause;
      throw new TrisluiceError('body_too_large', `"${subject.name}" gave more than a record can hold.`, {
        cause,
      });
    });
  }
}

export function valueOf<Value>(
  { status, output, thrown }: Recorded & { thrown?: unknown },
  options: RecordOptions<Value> = {},
): Value {
  if (status !== 'failed') return output as Value;
  if (thrown !== undefined) throw thrown;
  const { message = 'It failed.', ...fields } = (output ?? {}) as { name?: string; message?: string };
  throw (
    options.reviveError?.({ message, ...fields }) ?? Object.assign(new Error(message), { name: fields.name })
  );
}
