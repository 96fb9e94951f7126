import { LIMITS } from '@/lib/core/limits';
import { TrisluiceError } from './errors';
import { pause, type Transport } from './transport';
import type { Call, OnQuestion, WaitOptions } from './types';

/** Below the idle time-out of common proxies. */
const POLL_SECONDS = 25;
/** A gate that is shutting down answers a long poll at once. */
const SHORTEST_POLL_MS = 200;

function isOpen({ status }: { status: string }): boolean {
  return status === 'pending' || status === 'executing';
}

/** The requests about one call or question, which share one allowance of time to wait. */
export class Step<State extends { status: string }> {
  readonly signal: AbortSignal | undefined;
  private readonly path: string;
  private readonly waitEndsAt: number;
  private readonly onQuestion: OnQuestion | undefined;
  private lastQuestion: string | undefined;

  constructor(
    private readonly transport: Transport,
    private readonly collection: string,
    readonly id: string,
    { wait = true, signal, onQuestion }: WaitOptions,
  ) {
    const seconds = wait === true ? Infinity : Number(wait);
    if (!(seconds >= 0))
      throw new TrisluiceError('invalid_request', 'wait: must be true, false or a number of seconds');
    this.signal = signal;
    this.onQuestion = onQuestion;
    this.path = `${collection}/${encodeURIComponent(id)}`;
    this.waitEndsAt = performance.now() + seconds * 1000;
  }

  /** Starts the step, or finds it again. */
  open(body: object, { hold = true } = {}): Promise<State> {
    const waitSeconds = hold ? this.pollSeconds() : 0;
    const request = { path: this.collection, body: { ...body, step_id: this.id }, waitSeconds };
    return this.transport({ method: 'POST', ...request, questions: this.answers, signal: this.signal });
  }

  read(): Promise<State> {
    return this.transport({
      method: 'GET',
      path: this.path,
      waitSeconds: this.pollSeconds(),
      questions: this.answers,
      signal: this.signal,
    });
  }

  post(action: 'claim' | 'outcome' | 'cancel' | 'reply', body: object, signal?: AbortSignal): Promise<State> {
    const waitSeconds = action === 'claim' ? this.pollSeconds() : undefined;
    return this.transport({ method: 'POST', path: `${this.path}/${action}`, body, waitSeconds, signal });
  }

  async settle(known: State): Promise<State> {
    let state = known;
    while (isOpen(state) && this.pollSeconds() > 0) {
      await this.reply(state);
      const nextAt = Math.min(performance.now() + SHORTEST_POLL_MS, this.waitEndsAt);
      state = await this.read();
      if (isOpen(state)) await pause(Math.max(0, nextAt - performance.now()), this.signal);
    }
    return state;
  }

  /** False, at once, if the time to wait is used up. */
  async pause(ms: number): Promise<boolean> {
    if (this.pollSeconds() === 0) return false;
    await pause(ms, this.signal);
    return true;
  }

  private get answers(): boolean {
    return this.onQuestion !== undefined;
  }

  private async reply(state: State): Promise<void> {
    const call = state as unknown as Call;
    // A step that is itself a question holds its text under the same name.
    const question = typeof call.question === 'object' ? call.question : undefined;
    if (!question || question.question_id === this.lastQuestion) return;
    this.lastQuestion = question.question_id;
    const text = (await this.onQuestion?.(question, call))?.trim().slice(0, LIMITS.textChars).toWellFormed();
    if (text) await this.post('reply', { question_id: question.question_id, text }, this.signal);
  }

  private pollSeconds(): number {
    return Math.max(0, Math.min(POLL_SECONDS, Math.round(this.waitEndsAt - performance.now()) / 1000));
  }
}
