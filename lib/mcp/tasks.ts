import type { CreateTaskParams, DetailedTask, Task, TaskStore } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { id } from '@/lib/core/wire';
import { cancelCall, getCall } from '@/lib/services/agent/follow-call';
import { collectCall, type HandedCall } from '@/lib/services/agent/hand-over-call';
import { isUnderWay } from './answer';
import { asProtocolError } from './errors';
import { presentCall } from './present-call';
import type { McpRequest } from './request';
import { questionOf } from './words';

const POLL_INTERVAL_MS = 2000;

/** `RUN/STEP/MILLISECONDS`, and `/merged` if an earlier request made the call. It is no secret: the services decide whose run it is. */
const TaskId = z
  .string()
  .transform((taskId): unknown => taskId.split('/'))
  .pipe(z.tuple([id, id, z.string().regex(/^\d{1,14}$/), z.literal('merged').optional()]))
  .transform(([run_id, step_id, created, request]) => ({
    request,
    ref: { run_id, step_id },
    created: new Date(Number(created)),
  }));

/** A task is a view of a call. Nothing is stored for it, so it survives a restart and any node answers for it. */
export class CallTasks implements TaskStore {
  constructor(private readonly asked: McpRequest) {}

  async create({ context }: CreateTaskParams): Promise<Task> {
    const call = context?.call as HandedCall;
    const now = new Date();
    const merged = call.request === 'merged' ? '/merged' : '';
    return { ...view(`${call.run_id}/${call.step_id}/${now.getTime()}${merged}`, now), ...working(call) };
  }

  get(taskId: string): Promise<DetailedTask | undefined> {
    const { gate, agent, signal } = this.asked;
    return this.find(taskId, async ({ ref, created, request }): Promise<DetailedTask> => {
      const call = await collectCall(gate, agent, ref, { seconds: 0, signal });
      const task = view(taskId, created);
      if (isUnderWay(call)) return { ...task, ...working(call) };
      if (call.status === 'cancelled') return { ...task, status: 'cancelled', statusMessage: call.reason };
      return {
        ...task,
        status: 'completed',
        result: await presentCall(this.asked, { ...call, request }),
      };
    });
  }

  /** Our tasks ask the client for nothing, so this only says whether the task exists. */
  async update(taskId: string): Promise<boolean> {
    const { gate, agent } = this.asked;
    return (
      (await this.find(taskId, ({ ref }) =>
        getCall(gate, agent, ref.run_id, ref.step_id, { seconds: 0 }),
      )) !== undefined
    );
  }

  async cancel(taskId: string): Promise<boolean> {
    const { gate, agent } = this.asked;
    return (
      (await this.find(taskId, ({ ref }) => cancelCall(gate, agent, ref.run_id, ref.step_id))) !== undefined
    );
  }

  private async find<T>(
    taskId: string,
    work: (task: z.output<typeof TaskId>) => Promise<T>,
  ): Promise<T | undefined> {
    const { data } = TaskId.safeParse(taskId);
    return data && work(data).catch((error: unknown) => asProtocolError(error, this.asked.gate.logger));
  }
}

function view(taskId: string, created: Date) {
  const times = { createdAt: created.toISOString(), lastUpdatedAt: new Date().toISOString() };
  return { taskId, ...times, ttlMs: null, pollIntervalMs: POLL_INTERVAL_MS };
}

function working(call: HandedCall) {
  const statusMessage =
    call.status === 'pending'
      ? `Pending, not executed. A person decides at ${call.approval_url} ${questionOf(call) ?? ''}`.trim()
      : 'Running.';
  return { status: 'working' as const, statusMessage };
}
