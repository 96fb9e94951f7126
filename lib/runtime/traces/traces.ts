import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { ERROR_STATUS, isGateError } from '@/lib/core/errors';
import { isJsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import type { Outcome } from '@/lib/core/outcome';
import type { Tokens } from '@/lib/core/wire-records';
import type { Database } from '@/lib/db/database';
import type { Agent } from '@/lib/domain/permissions';
import type { Draft, Send } from '@/lib/domain/run/draft';
import type { RunEvent, RunEventType } from '@/lib/domain/run/events';
import type { CallStep, QuestionStep } from '@/lib/domain/run/state';
import { readEvents, readStep, type RunRef } from '@/lib/log/read';
import type { ModelJob } from '@/lib/outbound/models';
import * as named from './conventions';
import type { Ending, OpenSpan, SpanPlan, Spans } from './spans';

type Step = CallStep | QuestionStep;

const BEGINS: RunEventType[] = ['tool_call', 'question_asked'];
const STOPS: RunEventType[] = [
  'call_rejected',
  'call_edited',
  'call_expired',
  'call_cancelled',
  'call_stale',
];
const CLOSES_REQUEST: RunEventType[] = [...STOPS, 'approval_granted'];
const MAY_END: RunEventType[] = [
  ...BEGINS,
  ...STOPS,
  'call_blocked',
  'call_outcome',
  'question_answered',
  'question_closed',
];
const UNDER_WAY: Step['status'][] = ['pending', 'approved', 'executing'];

/** A call is not kept waiting longer than this for its trace. */
const LOOK_UP_MS = 200;

const keyOf = ({ tenantId, runId }: RunRef, stepId: string) => `${tenantId} ${runId} ${stepId}`;

const errorOf = (error: unknown) => (isGateError(error) ? error.code : 'internal');

/**
 * A held call ends in another request than it began in, perhaps days later and on another node. So no node holds its
 * span open: the first event names its parent, and whichever node commits the last one makes the span.
 */
export class Traces {
  /** The span of the agent's request that is being served. */
  private readonly serving = new AsyncLocalStorage<string>();
  /** What the first events of recent steps name, to save reading them. */
  private readonly parents = new LRUCache<string, { parent?: string }>({ max: 20_000 });
  private readonly ending = new Set<Promise<unknown>>();

  constructor(
    private readonly spans: Spans,
    private readonly db: Database,
    private readonly content: boolean,
  ) {}

  async close(): Promise<void> {
    await Promise.all(this.ending);
    await this.spans.close();
  }

  httpRequest(agent: Agent, { method, headers }: Request, route: string, work: () => Promise<unknown>) {
    const ending = (status: number): Ending => ({
      attributes: { 'http.response.status_code': status },
      error: status >= 500 && String(status),
    });
    return this.serve(
      named.httpRequestSpan(agent, method, route, headers),
      work,
      (answer) => ending(answer instanceof Response ? answer.status : 200),
      (error) => ending(isGateError(error) ? ERROR_STATUS[error.code] : 500),
    );
  }

  mcpRequest<Value>(agent: Agent, message: unknown, headers: Headers, work: () => Promise<Value>) {
    return this.serve(
      named.mcpRequestSpan(agent, message, headers),
      work,
      (answer) => ({ error: isJsonObject(answer) && answer.isError === true && 'tool_error' }),
      (error) => ({ error: errorOf(error) }),
    );
  }

  /** A decision's events as they are to be logged. */
  stamped({ events }: Draft): RunEvent[] {
    const traceparent = this.serving.getStore();
    return events.map((event) => (BEGINS.includes(event.event_type) ? { ...event, traceparent } : event));
  }

  committed(ref: RunRef, draft: Draft): void {
    for (const [stepId, step] of draft.view.steps) {
      if (!step || step.kind === 'record') continue;
      const has = (types: RunEventType[]) =>
        draft.events.some(({ step_id, event_type }) => step_id === stepId && types.includes(event_type));
      if (has(BEGINS)) this.parents.set(keyOf(ref, stepId), { parent: this.serving.getStore() });
      const approval = step.kind === 'call' && has(CLOSES_REQUEST) ? step.approval : undefined;
      const isDecided = approval?.closed_at === draft.ts;
      const hasEnded = has(MAY_END) && !UNDER_WAY.includes(step.status);
      if (!isDecided && !hasEnded) continue;
      const ended = this.spanOf(ref, draft, step).then((span) => {
        const waited = isDecided && approval && { ...named.approvalSpan(approval), parent: span.traceparent };
        if (waited) this.spans.start(waited).end({ at: draft.ts });
        if (hasEnded) span.end(named.stepEnding(step, draft.ts));
        this.ending.delete(ended);
      });
      this.ending.add(ended);
    }
  }

  /** Around a request to a target, which is to carry the `traceparent` that `work` is given. */
  async sending(
    ref: RunRef,
    draft: Draft,
    { step_id, tool, params }: Send,
    work: (traceparent: string) => Promise<Outcome> | Outcome,
  ): Promise<Outcome> {
    const { traceparent: parent } = await this.spanOf(ref, draft, draft.call(step_id));
    const span = this.spans.start({ ...named.targetSpan(tool), parent });
    const outcome = await work(span.traceparent);
    const { status, code, httpStatus, resultJson } = outcome;
    const content = this.content &&
      !tool.spec.sensitive?.length && {
        'gen_ai.tool.call.arguments': JSON.stringify(params).slice(0, LIMITS.spanContentChars),
        'gen_ai.tool.call.result': resultJson?.slice(0, LIMITS.spanContentChars),
      };
    span.end({
      error: status !== 'succeeded' && (code ?? status),
      attributes: { 'http.response.status_code': httpStatus, ...content },
    });
    return outcome;
  }

  /** Of a request to a model's provider. A lookup there has none. */
  askingModel(job: ModelJob, model: string, stream: boolean) {
    if (!job.endpoint.dialect) return undefined;
    const span = this.spans.start({
      ...named.modelSpan(job, model, stream),
      parent: this.serving.getStore(),
    });
    return {
      traceparent: span.traceparent,
      failed: (error: unknown) => span.end({ error: errorOf(error) }),
      answered: (status: number, tokens: Tokens, failed: boolean) =>
        span.end({
          attributes: named.usageOf(tokens),
          error: failed && (status >= 300 ? String(status) : '_OTHER'),
        }),
    };
  }

  private async serve<Value>(
    plan: SpanPlan,
    work: () => Promise<Value>,
    ofAnswer: (answer: Value) => Ending,
    ofError: (error: unknown) => Ending,
  ): Promise<Value> {
    const span = this.spans.start(plan);
    try {
      const answer = await this.serving.run(span.traceparent, work);
      span.end(ofAnswer(answer));
      return answer;
    } catch (error) {
      span.end(ofError(error));
      throw error;
    }
  }

  private async spanOf(ref: RunRef, { run }: Draft, step: Step): Promise<OpenSpan> {
    // An edit, and a server's question, belong to the trace of the call that the agent made.
    const first = (step.kind === 'call' ? step.origin?.step_id : step.for_step) ?? step.step_id;
    const known =
      this.parents.get(keyOf(ref, first)) ??
      (await Promise.race([this.readParent(ref, first), sleep(LOOK_UP_MS, undefined, { ref: false })]));
    return this.spans.start({ ...named.stepSpan(ref, run, step), parent: known?.parent });
  }

  private async readParent(ref: RunRef, stepId: string) {
    try {
      const step = await readStep(this.db, ref, stepId);
      const [event] = step ? await readEvents(this.db, ref, { afterSeq: step.seq - 1, limit: 1 }) : [];
      this.parents.set(keyOf(ref, stepId), { parent: event?.traceparent });
      return { parent: event?.traceparent };
    } catch {
      // The span then starts a trace of its own.
      return undefined;
    }
  }
}
