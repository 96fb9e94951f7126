import type { Json } from '@/lib/core/json';
import type { Call as WireCall } from '@/lib/core/wire';
import type { Tokens } from '@/lib/core/wire-records';

/** Where a tool call stands. `Result` is your word for what a success gives: nothing checks it. */
export type Call<Result = Json> = Omit<WireCall, 'status' | 'result'> &
  (
    | { status: 'succeeded'; result: Result }
    | { status: Exclude<WireCall['status'], 'succeeded'>; result?: Json }
  );

export interface Abortable {
  /** Stops the waiting. A step that has reached the gate stays as it is there. */
  signal?: AbortSignal;
}

/** Answers what an approver asks about a pending call. If it returns nothing, the question stays unanswered. */
export type OnQuestion = (
  question: NonNullable<WireCall['question']>,
  call: Call,
) => string | undefined | Promise<string | undefined>;

export interface WaitOptions extends Abortable {
  /** The default is the run's own `onQuestion`. */
  onQuestion?: OnQuestion;
  /** `true`, the default, waits until the step settles; a number, for at most that many seconds; `false`, not at all. */
  wait?: boolean | number;
}

export interface StepOptions extends WaitOptions {
  /** The default is made from what the step does, and is the same after a restart. */
  step_id?: string;
}

export interface CallOptions extends StepOptions {
  /** Why the agent wants this. Approvers see it as the agent's own account. */
  reason?: string;
  /** Earlier steps of this run that the call rests on, or their ids. */
  evidence?: (string | { step_id: string })[];
  suggested_params?: object;
  /** Holds the call for a person even if policy would let it run. */
  require_approval?: boolean;
  /** For a shell line that the agent runs itself: the directory that it will run in. */
  cwd?: string;
}

export interface AskOptions extends StepOptions {
  choices?: string[];
  /** With choices, whether another answer may be typed. */
  free_text?: boolean;
  timeout_minutes?: number;
}

export interface ToolContext extends Abortable {
  /** Hand it to the target as an idempotency key. */
  operation_id: string;
  run_id: string;
  step_id: string;
}

/** `params` are the ones that were approved, which a person may have edited. */
export type LocalTool<Params, Result> = (params: Params, context: ToolContext) => Result | Promise<Result>;

export type GatedTool<Params, Result> = (params: Params, options?: CallOptions) => Promise<Call<Result>>;

export interface RecordOptions<Value> extends Abortable {
  /** The default is made from the name and the input, and is the same after a restart. */
  step_id?: string;
  /** The tokens that an answer used, from which the gate works out its cost. Both count against the run's quotas. */
  usage?(value: Value): Tokens;
  /** An error is recorded as its name and message. These two carry more of it through the record. */
  describeError?(error: unknown): object | undefined;
  reviveError?(recorded: { name?: string; message: string }): Error | undefined;
}
