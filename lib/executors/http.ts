import type { Logger } from 'pino';
import { Agent } from 'undici';
import type { Outcome } from '@/lib/core/outcome';
import type { HttpExecutor } from '@/lib/domain/config/schema';
import { exchange, type Exchange } from './http-exchange';
import { buildRequest } from './http-request';
import { inDoubt, type Job, notSent } from './job';
import { resultOfBody } from './result';

/** The tool's own time-out is the only one. */
const UNTIMED = { headersTimeout: 0, bodyTimeout: 0 };

export class HttpTargets {
  private readonly reads = new Agent(UNTIMED);
  // A write gets a connection of its own. On a kept one that the target has just closed, a request
  // that never arrived could not be told from one whose answer was lost.
  private readonly writes = new Agent({ ...UNTIMED, pipelining: 0 });

  constructor(private readonly logger: Logger) {}

  async execute(job: Job, executor: HttpExecutor): Promise<Outcome> {
    const request = buildRequest(job, executor);
    if ('status' in request) return request;
    const dispatcher = job.tool.spec.action === 'read' ? this.reads : this.writes;
    const done = await exchange(dispatcher, request, executor.timeout_seconds * 1000);
    if (done.error) {
      const about = { tenant: job.tenantId, tool: job.tool.spec.tool, operation_id: job.operationId };
      this.logger.warn({ ...about, error: done.error.message }, 'A request to a target broke off');
    }
    return classify(job, done, executor.timeout_seconds);
  }

  async close(): Promise<void> {
    await Promise.all([this.reads.destroy(), this.writes.destroy()]);
  }
}

function classify(job: Job, { sent, ending, response }: Exchange, seconds: number): Outcome {
  if (!sent) return notSent('target_unreachable', 'No connection to the target could be made.');
  const lost = () =>
    ending === 'timeout'
      ? inDoubt(job, 'timeout', `The target did not answer within ${seconds} s.`)
      : inDoubt(job, 'connection_lost', 'The connection ended before the target’s answer arrived.');
  if (!response) return lost();

  const { status, body, contentType } = response;
  const answer = { httpStatus: status, ...resultOfBody(body, contentType, ending !== 'complete') };
  if (status < 300) {
    if (ending === 'complete' || ending === 'too_large') return { status: 'succeeded', ...answer };
    // The status says that a write took effect, but half of a read is of no use.
    if (job.tool.spec.action === 'read') return { ...lost(), httpStatus: status };
    return {
      status: 'succeeded',
      ...answer,
      reason: 'The target accepted the call, and its answer broke off.',
    };
  }
  if (status === 412) {
    const reason = 'The target refused the call because its state has changed (HTTP 412). Read it again.';
    return { status: 'stale', code: 'target_changed', reason, ...answer };
  }
  if (status >= 400 && status < 500) {
    return {
      status: 'failed',
      code: 'target_error',
      reason: `The target refused the call with HTTP ${status}.`,
      ...answer,
    };
  }
  const what = status < 400 ? 'a redirect, which is not followed' : 'an error';
  return { ...inDoubt(job, 'target_error', `The target answered with ${what} (HTTP ${status}).`), ...answer };
}
