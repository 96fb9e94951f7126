import { pick } from 'es-toolkit';
import { GateError } from '@/lib/core/errors';
import type { Json } from '@/lib/core/json';
import type { RecordType } from '@/lib/core/vocabulary';
import { TOKEN_COUNTS, type Tokens } from '@/lib/core/wire-records';
import { costOf, priceOf } from '@/lib/domain/models/cost';
import type { SentAs } from '@/lib/domain/models/sent-as';
import { actorOf, type Agent } from '@/lib/domain/permissions';
import { type Draft, GATE } from '@/lib/domain/run/draft';
import { endRun, RUN_ENDINGS } from '@/lib/domain/run/end-run';
import { isInherited } from '@/lib/domain/run/fork';
import { passedQuota, readFamily, refuseIfUnpriced, shareQuotas } from '@/lib/domain/run/quotas';
import type { RecordStep } from '@/lib/domain/run/state';
import { checkIncidentPart } from './incident';

interface FindRecord {
  agent: Agent;
  step_id: string;
  type: RecordType;
  name: string;
  input?: Json;
}

interface AddRecord extends FindRecord, Tokens {
  output?: Json;
  failed?: boolean;
  duration_ms?: number;
  sent_as?: SentAs;
}

const BY_THE_AGENT = ['completed', 'failed', 'cancelled'];

// An agent's record is kept as it came. Canonical JSON would reorder a prompt's keys and refuse half a surrogate pair.
const textOf = (value: Json | undefined) => (value === undefined ? undefined : JSON.stringify(value));

const contextOf = ({ policy, run }: Draft) => policy.contexts.get(run.context)?.spec;

/** Asked before the work is done. It answers with the step if that need not be done again. */
export function findRecord(draft: Draft, command: FindRecord): string | undefined {
  const earlier = earlierRecord(draft, command);
  if (earlier && !mayBeRetried(draft, earlier)) return command.step_id;
  refuseIfFinished(draft);
  if (command.type !== 'model') return undefined;

  const passed = draft.run.status === 'running' && passedQuota(draft, readFamily(draft), { turns: 1 });
  if (passed) endRun(draft, GATE, 'quota_exceeded');
  if (draft.run.status === 'quota_exceeded')
    throw new GateError('run_ended', `This run may call no model: ${RUN_ENDINGS.quota_exceeded}.`);
  refuseIfUnpriced(contextOf(draft), command.name);
  return undefined;
}

/** The first record of a step stands. One that arrives after the gate has stopped the run is still kept. */
export function addRecord(draft: Draft, command: AddRecord): string {
  const { agent, step_id, type, name, input, output, failed, input_tokens, output_tokens } = command;
  const earlier = earlierRecord(draft, command);
  if (earlier && (failed || !mayBeRetried(draft, earlier))) return step_id;
  // A client may exit while the proxy still reads an answer, whose tokens count all the same.
  if (!(draft.run.conversation && type === 'model')) refuseIfFinished(draft);
  if (type === 'incident') checkIncidentPart(draft, name, input);

  const counts = type === 'model' || Boolean(input_tokens) || Boolean(output_tokens);
  const family = counts ? shareQuotas(draft, step_id) : undefined;
  const store = (text: string | undefined) => text && draft.storeText(text);
  const context = type === 'model' ? contextOf(draft) : undefined;
  // Providers bill nothing for a request that they turn away, and give no counts for it.
  const turnedAway = failed && !input_tokens && !output_tokens;
  const cost = context && (turnedAway ? priceOf(context, name) && 0 : costOf(context, name, command));
  const payload = {
    type,
    name,
    ...pick(command, TOKEN_COUNTS),
    cost,
    duration_ms: command.duration_ms,
    sent_as: command.sent_as,
    input_digest: store(textOf(input)),
    output_digest: store(textOf(output)),
    failed: failed || undefined,
  };
  draft.emit(
    actorOf(agent),
    'step_recorded',
    step_id,
    payload,
    type === 'model' ? { model: name } : undefined,
  );
  const uncountable = context?.quotas.cost !== undefined && cost === undefined;
  if (counts && draft.run.status === 'running' && (uncountable || passedQuota(draft, family))) {
    endRun(draft, GATE, 'quota_exceeded');
  }
  return step_id;
}

function earlierRecord(draft: Draft, { step_id, type, name, input }: FindRecord): RecordStep | undefined {
  const step = draft.step(step_id);
  if (!step) return undefined;
  // A fork's prompt may have changed. Its shared turns keep their answers, which led to the shared calls.
  if (type === 'model' && isInherited(step, 'model')) return step;
  const text = textOf(input);
  const digest = text && draft.facts.blobOf(text).digest;
  if (step.kind === 'record' && step.type === type && step.name === name && step.input_digest === digest) {
    return step;
  }
  throw new GateError('step_conflict', `Step "${step_id}" already holds something else. Use a new step_id.`);
}

/** An agent that went on from a failure must meet it again when it resumes. One that died of it must not. */
function mayBeRetried({ run }: Draft, step: RecordStep): boolean {
  return step.status === 'failed' && step.last_seq === run.seq && !step.inherited;
}

function refuseIfFinished({ run: { status } }: Draft): void {
  if (status === 'running' || !BY_THE_AGENT.includes(status)) return;
  throw new GateError('run_ended', `This run takes no more records: ${RUN_ENDINGS[status]}.`);
}
