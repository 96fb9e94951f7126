import type { JsonObject } from '@/lib/core/json';
import { parseResult } from '@/lib/core/parse-json';
import { abilitiesOf } from '@/lib/domain/executors/kinds';
import type { Staff } from '@/lib/domain/permissions';
import { previewIn } from '@/lib/domain/policy/target';
import type { TargetState } from '@/lib/domain/policy/types';
import type { RunEventType, StepRef } from '@/lib/domain/run/events';
import { pointsOf } from '@/lib/domain/run/observe/figures';
import type { Finding, Sample } from '@/lib/domain/run/observe/types';
import { baselineOf } from '@/lib/domain/run/observe/verdict';
import { ROLLBACK_STEP } from '@/lib/domain/run/rollback';
import { type CallStep, inFlightUntil, type Observation } from '@/lib/domain/run/state';
import { readEvents, readLatestCalls, type StoredEvent } from '@/lib/log/read';
import { Blobs, readRunBlobs } from '@/lib/log/read-blobs';
import { blobsNamedIn } from '@/lib/proof/named-blobs';
import { containing } from '@/lib/queries/json-text';
import { readQueue } from '@/lib/queries/review/queue';
import type { Gate } from '@/lib/runtime/gate';
import { readBlobsOf } from '@/lib/services/review/requests';
import { authoriseRun } from '@/lib/services/runs/access';
import { maskBlobs } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import { operationItem } from '@/lib/views/operations/item';
import type { ObservedEffect, OperationDetail, OperationEntry } from '@/lib/views/operations/types';
import { targetChange } from '@/lib/views/review/target-change';
import { sentenceOf } from '@/lib/views/runs/sentences';
import { findOperation } from './find-operation';

/** The samples of an observed call, by read, with the verdict once there is one. */
export async function readEffect(
  gate: Gate,
  who: Staff,
  run_id: string,
  step: CallStep,
): Promise<ObservedEffect | undefined> {
  const { observation } = step;
  if (!observation?.from || !observation.until) return undefined;
  const { from, until, every_ms, verdict, findings_digest } = observation;
  const blobs = await readBlobsOf(gate, who, [{ run_id, step }], () => blobsNamedIn(observation));
  const samples = (side: Observation['before']) =>
    side.flatMap(({ sample_digest }) => blobs.get<Sample>(sample_digest) ?? []);
  const before = baselineOf(samples(observation.before), { from, until, every_ms });
  const after = samples(observation.after);

  const registered = (await gate.authorities.policy(who.tenantId, step.config_version)).tools.get(step.tool);
  const reads = Object.entries(registered?.spec.observe?.reads ?? {}).map(([name, { label = name }]) => ({
    name,
    label,
    before: pointsOf(before, name),
    after: pointsOf(after, name),
    error: [...before, ...after].findLast(({ errors }) => errors?.[name])?.errors?.[name],
  }));
  return { from, until, verdict, findings: blobs.get<Finding[]>(findings_digest) ?? [], reads };
}

/** More than one step can have, with all its samples and attempts. */
const EVENTS = 1_000;
const WAITERS = 50;
const SHOWN_BYTES = 512 * 1024;
const ROUTINE: RunEventType[] = [
  'sample_taken',
  'receipt_kept',
  'version_noted',
  'outcome_delivered',
  'approval_requested',
  'approval_granted',
];

export const getOperation = service(
  'read_runs',
  async (gate, who, operationId: unknown): Promise<OperationDetail> => {
    const {
      step,
      ref: { runId: run_id },
    } = await findOperation(gate, who, operationId);
    const { ref, run } = await authoriseRun(gate, who, run_id);
    const all = await readEvents(gate.db, ref, {
      afterSeq: step.seq - 1,
      toSeq: step.last_seq,
      stepId: step.step_id,
      limit: EVENTS,
    });
    const events = all.filter(({ event_type }) => !ROUTINE.includes(event_type));
    const lastLook = events.findLast((event) => event.event_type === 'reconcile_attempted')?.payload
      .target_digest;

    const sent = step.sent_target_digest ?? step.target_digest;
    const digests = [
      ...[step.params_digest, step.result_digest, step.resource_digest],
      ...[sent, lastLook, step.left_target_digest, step.moved_target_digest],
      ...events.map((event) => sentenceOf(event).reason_digest),
    ];
    const blobs = await maskBlobs(
      gate,
      who,
      [{ run_id, step, events }],
      await readRunBlobs(gate.db, ref, digests, SHOWN_BYTES),
    );
    const target = (digest?: string) => blobs.get<TargetState>(digest);
    const result = blobs.text(step.result_digest);
    const spec = (await gate.authorities.current(who.tenantId)).policy.tools.get(step.tool)?.spec;
    const no_rollback = spec && previewIn(spec, target(sent))?.no_rollback;
    const byRows = spec && abilitiesOf(spec.executor).undo && !no_rollback;
    const rollback = byRows ? { method: '', tool: step.tool } : spec?.rollback;
    const conditional = (spec?.target?.read ?? step.target_version) !== undefined;
    const undoing = step.rollback && (await readRollback(gate, who, step.rollback.run_id));
    const item = operationItem(run, step, blobs.get<string>(step.resource_digest), undoing?.call.status);
    const lastTry = events.findLast(({ event_type }) => event_type.startsWith('rollback_'));
    const moved =
      lastTry?.event_type === 'rollback_refused' ? target(step.moved_target_digest) : undoing?.moved;

    return {
      ...item,
      params: blobs.get<JsonObject>(step.params_digest),
      result: result === undefined ? undefined : parseResult(result),
      in_flight_until: inFlightUntil(step),
      history: events.map((event) => entryOf(event, blobs)),
      target_since: step.status === 'unknown' ? targetChange(target(sent), target(lastLook)) : undefined,
      waiting: item.holds_lock ? await waitersFor(gate, who, item) : [],
      effect: await readEffect(gate, who, run_id, step),
      rollback: rollback && {
        method: rollback.method,
        cost: byRows ? undefined : spec?.rollback?.cost,
        tool: rollback.tool,
        conditional,
        version_unknown: (!byRows && conditional && !step.left_target_digest) || undefined,
      },
      no_rollback,
      rollback_call: undoing?.call,
      moved: targetChange(target(step.left_target_digest), moved),
    };
  },
);

function entryOf(event: StoredEvent, blobs: Blobs): OperationEntry {
  const sentence = sentenceOf(event);
  const entry = { seq: event.seq, at: event.ts, sentence, reason: blobs.get<string>(sentence.reason_digest) };
  if (event.event_type !== 'reconcile_attempted') return entry;
  const { lookup, target, withheld } = event.payload;
  return { ...entry, attempt: { lookup: lookup && { http_status: lookup.http_status }, target, withheld } };
}

async function readRollback(gate: Gate, who: Staff, run_id: string) {
  const [step] = await readLatestCalls(gate.db, who.tenantId, [{ run_id, step_id: ROLLBACK_STEP }]);
  if (!step) return undefined;
  const stopped = step.code === 'target_changed';
  const blobs = await readBlobsOf(
    gate,
    who,
    [{ run_id, step }],
    () => [step.moved_target_digest],
    SHOWN_BYTES,
  );
  const { status, code, approval, dispatch } = step;
  return {
    call: { status, code, approval_id: approval?.approval_id, operation_id: dispatch?.operation_id },
    moved: stopped ? blobs.get<TargetState>(step.moved_target_digest) : undefined,
  };
}

async function waitersFor(gate: Gate, who: Staff, holder: StepRef): Promise<OperationDetail['waiting']> {
  const held = {
    status: 'approved',
    AND: [{ state: containing('"lock_holder"') }, { state: containing(holder.run_id) }],
  };
  const { items } = await readQueue<CallStep>(gate, who.tenantId, held, { limit: WAITERS, order: 'asc' });
  return items
    .filter(
      ({ step: { lock_holder } }) =>
        lock_holder?.run_id === holder.run_id && lock_holder.step_id === holder.step_id,
    )
    .map(({ run_id, step: { step_id, tool } }) => ({ run_id, step_id, tool }));
}
