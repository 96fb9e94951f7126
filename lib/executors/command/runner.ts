import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { messageOf } from '@/lib/core/errors';
import type { Outcome } from '@/lib/core/outcome';
import type { Mask } from '@/lib/domain/config/credentials/mask';
import type { Executor } from '@/lib/domain/executors/kinds';
import type { Diagnostics } from '@/lib/executors/diagnostics';
import { type Attempt, inDoubt, type Job } from '@/lib/executors/job';
import { resultOfValue } from '@/lib/executors/result';
import { fillValues } from '@/lib/outbound/credentials';
import { notSent, Refused } from '@/lib/outbound/refused';
import { fillCommand } from './arguments';
import { PRLIMIT, sandboxOptions, withLimits } from './sandbox';
import { runSandboxed, type SandboxRun } from './sandbox-run';

const MAX_RUNNING = 32;
/** The exit code of `timeout`, once it has ended the program that it ran. */
const TIMED_OUT = 124;

/** A command runs in the sandbox or not at all. */
export class Commands {
  private readonly running = new Set<AbortController>();

  constructor(
    private readonly diagnostics: Diagnostics,
    private readonly dataDir?: string,
  ) {}

  async execute(job: Job, executor: Executor<'command'>, { credentials, msLeft }: Attempt): Promise<Outcome> {
    if (this.running.size >= MAX_RUNNING)
      return notSent(
        'sandbox_unavailable',
        `This node is already running ${MAX_RUNNING} commands. Try again later.`,
      );
    const ending = new AbortController();
    const timer = setTimeout(() => ending.abort(), msLeft());
    this.running.add(ending);
    let run: SandboxRun;
    try {
      const { words, input } = fillCommand(job, executor);
      if (!existsSync(PRLIMIT)) throw new Error(`There is no ${PRLIMIT}.`);
      const env = {
        ...(job.traceparent && { TRACEPARENT: job.traceparent }),
        ...fillValues(executor.env, credentials, 'env'),
        TRISLUICE_OPERATION_ID: job.operationId,
      };
      const options = sandboxOptions(executor, env, this.dataDir);
      run = await runSandboxed({
        options,
        words: withLimits(executor, words),
        input,
        outputBytes: executor.output_bytes,
        signal: ending.signal,
      });
      if (run.exitCode === undefined && !run.stopped) throw new Error(run.stderr.toString().trim());
    } catch (error) {
      if (error instanceof Refused) return error.outcome;
      const log = this.diagnostics.of({ tenant: job.tenantId, tool: job.tool.spec.tool });
      log('warn', { error: credentials.mask(messageOf(error)) }, 'No sandbox could be made for a command');
      return notSent(
        'sandbox_unavailable',
        'The gate could not make a sandbox for the command, and never runs one without. Its log says why.',
      );
    } finally {
      clearTimeout(timer);
      this.running.delete(ending);
    }
    return outcomeOf(job, executor, run, credentials.mask);
  }

  close(): void {
    for (const ending of this.running) ending.abort();
  }
}

/** A program that was ended half-way may have written some of what it meant to. */
function outcomeOf(job: Job, executor: Executor<'command'>, run: SandboxRun, mask: Mask): Outcome {
  const { exitCode, stopped } = run;
  const text = (bytes: Buffer) => mask(bytes.toString(), stopped !== undefined);
  const result = resultOfValue({
    exit_code: exitCode ?? null,
    stdout: text(run.stdout),
    stderr: text(run.stderr),
  });
  const ended = (code: 'timeout' | 'target_error', why: string) => ({
    ...inDoubt(job, code, `The command ${why}.`),
    ...result,
  });

  if (stopped === 'output')
    return ended('target_error', `was ended at its limit of ${executor.output_bytes} bytes of output`);
  if (exitCode === 0) return { status: 'succeeded', ...result };
  if (stopped === 'aborted')
    return ended('timeout', `did not finish within ${executor.timeout_seconds} s, and was ended`);
  if (exitCode === TIMED_OUT)
    return ended('timeout', `exited with code ${TIMED_OUT}, which reports a time-out`);
  if (exitCode === 128 + constants.signals.SIGXCPU)
    return ended('timeout', `was ended at its limit of ${executor.cpu_seconds} s of CPU time`);
  if (exitCode === undefined || (exitCode > 128 && exitCode < 160))
    return ended(
      'target_error',
      `was ended by a signal, as it may be at its limit of ${executor.memory_mb} MB of memory`,
    );
  return {
    status: 'failed',
    code: 'target_error',
    reason: `The command exited with code ${exitCode}.`,
    ...result,
  };
}
