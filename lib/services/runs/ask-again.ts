import { pick } from 'es-toolkit';
import { GateError } from '@/lib/core/errors';
import { newId } from '@/lib/core/ids';
import type { Json } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import { parseResult } from '@/lib/core/parse-json';
import { TOKEN_COUNTS, type Tokens } from '@/lib/core/wire-records';
import type { Context } from '@/lib/domain/config/schema';
import { costOf } from '@/lib/domain/models/cost';
import { PROVIDERS, type Provider } from '@/lib/domain/models/endpoints';
import { forProvider } from '@/lib/domain/models/for-provider';
import type { Staff } from '@/lib/domain/permissions';
import { stopOn } from '@/lib/domain/run/authority';
import { ASKS_A_DAY, refuseIfUnpriced } from '@/lib/domain/run/quotas';
import { readStep } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import type { ModelJob } from '@/lib/outbound/models';
import { countAsk } from '@/lib/queries/runs/asks';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { type Answered, askProvider } from '@/lib/services/agent/ask-provider';
import { readInForce } from '@/lib/services/config/in-force';
import { service } from '@/lib/services/service';
import { providerFor, requestOf, TurnChange } from '@/lib/views/runs/ask-again/request';
import { answerOf } from '@/lib/views/runs/conversation/answer';
import type { Part } from '@/lib/views/runs/conversation/parts';
import { promptOf } from '@/lib/views/runs/conversation/prompt';
import { SHOWN_PARTS } from '@/lib/views/runs/conversation/shown';
import { authoriseRun, stepId } from './access';
import { judgeAt, type JudgedCall } from './ask-again-verdicts';
import { authoriseWholeRun } from './masks';

export interface TurnAnswer extends Tokens {
  model: string;
  /** What the model thought and said, beside its calls. */
  said: Part[];
  calls: JudgedCall[];
  failed?: true;
  error?: string;
  cost?: number;
  duration_ms?: number;
}

export interface AskedAgain {
  ask_id: string;
  /** Both are judged by today's policy. */
  recorded: TurnAnswer;
  again: TurnAnswer;
  rebuilt: boolean;
  left_out: string[];
}

async function readTurn(gate: Gate, who: Staff, runId: unknown, named: unknown) {
  const { ref, run } = await authoriseRun(gate, who, runId);
  await authoriseWholeRun(gate, who, run);
  const step = await readStep(gate.db, ref, stepId(named));
  if (step?.kind !== 'record' || step.type !== 'model' || !step.input_digest)
    throw new GateError('step_not_found', 'This run has no such turn of a model.');
  const digests = [step.input_digest, step.output_digest];
  const blobs = (await readRunBlobs(gate.db, ref, digests)).refuseErased(...digests);
  const [input, output] = digests
    .map((digest) => blobs.text(digest))
    .map((text) => (text === undefined ? text : parseResult(text)));
  const authority = await readInForce(gate, who);
  const context = authority.policy.contexts.get(run.context);
  if (!context) throw new GateError('wrong_state', `The context ${run.context} is no longer configured.`);
  return { ref, run, authority, context, turn: { step, input, output }, input_digest: step.input_digest };
}

export interface TurnSetting {
  system: string;
  model: string;
  provider?: Provider;
  providers: Provider[];
}

/** What the form starts from. */
export const getTurnSetting = service(
  'configure',
  async (gate, who, runId: unknown, step: unknown): Promise<TurnSetting> => {
    const { turn, context } = await readTurn(gate, who, runId, step);
    return {
      system: promptOf(turn.input)?.system ?? '',
      model: turn.step.name,
      provider: providerFor(turn, context),
      providers: PROVIDERS.filter((provider) => context.spec.models?.[provider]),
    };
  },
);

async function takeFromQuota(
  gate: Gate,
  tenantId: string,
  { name, ask_again_per_day: most = ASKS_A_DAY }: Context,
) {
  if (most === 0) throw new GateError('wrong_state', `The context ${name} has asking again turned off.`);
  if (await countAsk(gate.db, tenantId, name, most, new Date(gate.clock.now()))) return;
  throw new GateError(
    'rate_limited',
    `The context ${name} has had its ${most} turns asked again today, by UTC. An admin can raise ask_again_per_day.`,
  );
}

/** Puts a recorded turn to the context's provider again, with a change. It is logged first, and none of its calls is sent. */
export const askTurnAgain = service(
  'configure',
  async (gate, who, runId: unknown, named: unknown, input: unknown): Promise<AskedAgain> => {
    const change = parseInput(TurnChange, input);
    const {
      ref,
      run,
      authority,
      context: compiled,
      turn,
      input_digest,
    } = await readTurn(gate, who, runId, named);
    const { spec: context } = compiled;
    const { endpoint, headers, body, model, rebuilt, left_out } = requestOf(turn, change, compiled);
    const job = {
      ...{ tenantId: who.tenantId, endpoint, query: {}, headers: new Headers(headers) },
      ...forProvider({ endpoint, text: JSON.stringify(body), query: {} }, body),
      upstream: context.models?.[endpoint.provider] as ModelJob['upstream'],
      // The asker's own credential or the shared one, and never that of whoever owns the agent's key.
      caller: {
        authorityVersion: authority.version,
        context,
        runId: ref.runId,
        ownerId: who.kind === 'person' ? who.userId : undefined,
      },
    };
    if (stopOn(authority, run.agent, ''))
      throw new GateError('wrong_state', 'A person has stopped this agent.');
    refuseIfUnpriced(context, model);
    await takeFromQuota(gate, who.tenantId, context);

    const asking = { ask_id: newId('ask'), turn: turn.step.step_id };
    const by = who.kind === 'person' ? { person: who } : { operator: who };
    await transact(gate, ref, { kind: 'ask_turn_again', ...asking, ...by, model, change });
    let answered: Answered | undefined;
    // A stream ends only once its answer has come.
    await (
      await askProvider(gate, job, body, async (kept) => (answered = kept))
    ).body?.pipeTo(new WritableStream());
    const { output, failed, ...used } = answered as Answered;
    const figures = { ...used, cost: costOf(context, model, used), failed: failed || undefined };
    const reply = output as unknown as Json;
    await transact(gate, ref, { kind: 'keep_other_answer', ...asking, input_digest, reply, figures });

    const judge = await judgeAt(gate, authority, ref, turn.step);
    async function present(
      given: Json | undefined,
      about: Omit<TurnAnswer, 'said' | 'calls'>,
    ): Promise<TurnAnswer> {
      const answer = answerOf(given, about.failed);
      const parts = answer?.parts.slice(0, SHOWN_PARTS) ?? [];
      const calls: JudgedCall[] = [];
      for (const part of parts)
        if (part.kind === 'call') calls.push(await judge(part.tool, part.value, calls.length));
      const error = answer ? answer.error : 'The answer is in no form that the gate knows.';
      return { ...about, said: parts.filter(({ kind }) => kind !== 'call'), calls, error };
    }
    const { step } = turn;
    const then = {
      ...pick(step, [...TOKEN_COUNTS, 'cost', 'duration_ms']),
      failed: step.status === 'failed' || undefined,
    };
    return {
      ask_id: asking.ask_id,
      recorded: await present(turn.output, { model: step.name, ...then }),
      again: await present(reply, { model, ...figures }),
      rebuilt,
      left_out,
    };
  },
);
