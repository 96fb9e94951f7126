import type { Decision } from '@/lib/domain/run/decide';
import type { Draft } from '@/lib/domain/run/draft';
import { hasApproval, runStream, type StepState } from '@/lib/domain/run/state';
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

/** Appends a decision's events with the rows that follow from them. False if what it rested on has moved. */
export async function commit(
  gate: Gate,
  ref: RunRef,
  basis: Basis,
  facts: LiveFacts,
  decision: Decision,
): Promise<boolean> {
  const { draft, notAfter } = decision;
  const stream = { tenant_id: ref.tenantId, run_id: ref.runId, stream_id: runStream(ref.runId) };
  const from = { seq: basis.run?.seq ?? 0, head: basis.head };
  const { rows: events, next: to } = chainEvents(stream, from, gate.traces?.stamped(draft) ?? draft.events);
  const rows = {
    ...projectDraft(ref.tenantId, draft, facts.turns, basis.steps),
    ...(await blobRowsOf(gate.db, stream, basis.salt, draft)),
  };
  const guards = { not_after: notAfter, ...facts.guards };
  const state = JSON.stringify(draft.run);
  if (wasRenewed(basis.salt) && rows.blobs.length > 0) await noteRefill(gate.db, ref);
  crashPoint('before', draft);
  if (!(await gate.log.append({ salt: basis.salt, from, to, state, events, rows, guards, ...stream })))
    return false;
  crashPoint('after', draft);

  for (const { event_type, step_id, payload } of draft.events) {
    const code = 'code' in payload ? payload.code : undefined;
    gate.logger[code ? 'info' : 'debug'](
      { tenant_id: ref.tenantId, run_id: ref.runId, step_id, code },
      event_type,
    );
  }

  gate.runs.set(ref, cachedAfter(basis, draft, to.head));
  gate.traces?.committed(ref, draft);
  gate.signals.appended(ref, from.seq, draft);
  if (rows.steps.some(({ step_id }) => mayBeAwaitedElsewhere(basis.steps.get(step_id)))) {
    gate.signals.tellOtherNodes(ref, to.seq);
  }
  return true;
}

/** A call that never waited for a person is, nearly always, awaited on the node that sends it. */
function mayBeAwaitedElsewhere(before: StepState | undefined): boolean {
  return (
    before?.kind === 'question' || hasApproval(before) || (before?.kind === 'call' && !!before.lock_holder)
  );
}
