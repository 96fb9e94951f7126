import type { Decision } from '@/lib/domain/run/decide';
import type { Draft } from '@/lib/domain/run/draft';
import { hasApproval, OPEN_STATUSES, runStream, type StepState } from '@/lib/domain/run/state';
import { projectDraft } from '@/lib/log/project';
import type { RunRef } from '@/lib/log/read';
import { noteRefill } from '@/lib/log/removal/remove-content';
import { wasRenewed } from '@/lib/log/salts';
import { blobRowsOf } from '@/lib/log/store-parts';
import { chainEvents } from '@/lib/proof/chain';
import { readCrashPoint } from '@/lib/settings/crash-point';
import type { Gate } from './gate';
import type { LiveFacts } from './live-facts';
import { type Basis, cachedAfter } from './run-cache';

const crash = readCrashPoint();

/** Kills this process if a test has named this side of this commit. */
function crashPoint(side: 'before' | 'after', { runId, events }: Draft): void {
  if (!crash || (crash.runId ?? runId) !== runId) return;
  if (events.some(({ event_type }) => crash.point === `${side}:${event_type}`))
    process.kill(process.pid, 'SIGKILL');
}

/**
 * Appends a decision's events with the rows that follow from them. False if what it rested on has moved.
 * `queued` is told when the run's next command may be decided.
 */
export async function commit(
  gate: Gate,
  ref: RunRef,
  basis: Basis,
  facts: LiveFacts,
  decision: Decision,
  queued?: () => void,
): Promise<boolean> {
  const { draft, notAfter } = decision;
  const stream = { tenant_id: ref.tenantId, run_id: ref.runId, stream_id: runStream(ref.runId) };
  const from = { seq: basis.run?.seq ?? 0, head: basis.head };
  const { rows: events, next: to } = chainEvents(stream, from, gate.traces?.stamped(draft) ?? draft.events);
  const rows = Object.assign(
    projectDraft(ref.tenantId, draft, (bucket) => facts.turns.ownTurn(bucket), basis.steps),
    await blobRowsOf(gate.db, stream, basis.salt, draft),
  );
  const guards = { not_after: notAfter, ...facts.guards };
  const state = JSON.stringify(draft.run);
  if (wasRenewed(basis.salt) && rows.blobs.length > 0) await noteRefill(gate.db, ref);
  crashPoint('before', draft);
  const claims = facts.turns.claimsFor(rows.limit_charges);
  const append = { salt: basis.salt, from, to, state, events, rows, claims, guards, ...stream };
  const cached = cachedAfter(basis, draft, append);
  const appended = gate.log.append(append);
  gate.runs.expect(ref, cached, appended);
  queued?.();
  if (!(await appended)) return false;
  crashPoint('after', draft);

  for (const { event_type, step_id, payload } of draft.events) {
    const code = 'code' in payload ? payload.code : undefined;
    gate.logger[code ? 'info' : 'debug'](
      { tenant_id: ref.tenantId, run_id: ref.runId, step_id, code },
      event_type,
    );
  }

  gate.traces?.committed(ref, draft);
  if (rows.steps.some((row) => givesBack(draft, basis.steps.get(row.step_id))))
    gate.totals.forget(ref.tenantId);
  gate.signals.appended(ref, from.seq, draft, cached.steps);
  if (rows.steps.some(({ step_id }) => mayBeAwaitedElsewhere(basis.steps.get(step_id)))) {
    gate.signals.tellOtherNodes(ref, to.seq);
  }
  return true;
}

/** Whether a call that may have counted against a limit has ended without success. */
function givesBack(draft: Draft, before: StepState | undefined): boolean {
  if (before?.kind !== 'call' || !draft.facts.authority.policy.tools.get(before.tool)?.spec.limits.length)
    return false;
  const { status } = draft.call(before.step_id);
  return status !== 'succeeded' && !OPEN_STATUSES.includes(status);
}

/** A call that never waited for a person is, nearly always, awaited on the node that sends it. */
function mayBeAwaitedElsewhere(before: StepState | undefined): boolean {
  return (
    before?.kind === 'question' || hasApproval(before) || (before?.kind === 'call' && !!before.lock_holder)
  );
}
