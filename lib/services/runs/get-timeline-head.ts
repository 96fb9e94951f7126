import { can } from '@/lib/domain/permissions';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import { COUNTED } from '@/lib/domain/run/quotas';
import type { RunState } from '@/lib/domain/run/state';
import { readFamilyUse } from '@/lib/log/family-use';
import { readEvents, type RunRef } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import { readKeeping } from '@/lib/log/removal/legal-holds';
import { readRelatives } from '@/lib/queries/runs/runs';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';
import type { QuotaMeter, TimelineHead } from '@/lib/views/runs/types';
import { versionsOf } from '@/lib/views/runs/versions';
import { authoriseRun } from './access';
import { maskBlobs, seesWholeRun } from './masks';

async function readQuotas(gate: Gate, ref: RunRef, run: RunState): Promise<QuotaMeter[]> {
  const { policy } = await gate.authorities.current(ref.tenantId);
  const quotas = policy.contexts.get(run.context)?.spec.quotas;
  const shares = (run.root_run_id ?? run.children) && COUNTED.some((name) => quotas?.[name] !== undefined);
  const family = shares ? await readFamilyUse(gate.db, ref, run.root_run_id ?? run.run_id) : undefined;
  return COUNTED.map((name) => ({
    name,
    used: run[name] ?? 0,
    shared: family?.[name] ?? 0,
    quota: quotas?.[name],
  }));
}

const RECENT_EVENTS = 100;

/** It is polled, so its cost does not follow the length of the run. */
export const getTimelineHead = service(
  'read_runs',
  async (gate, who, runId: unknown): Promise<TimelineHead> => {
    const { ref, run: state } = await authoriseRun(gate, who, runId);
    const { open, rejected, ...run } = state;
    const [blobs, recent, quotas, relatives, keeping] = await Promise.all([
      readRunBlobs(gate.db, ref, [run.brief_digest, run.rating?.reason_digest]),
      readEvents(gate.db, ref, { afterSeq: run.seq - RECENT_EVENTS, toSeq: run.seq, limit: RECENT_EVENTS }),
      readQuotas(gate, ref, state),
      readRelatives(gate.db, who, state),
      readKeeping(gate.db, ref),
    ]);
    const shown = await maskBlobs(gate, who, [{ run_id: ref.runId }], blobs);
    const until = run.key_held_until;
    const isHeld = until !== undefined && Date.parse(until) > gate.clock.now();
    const whole = await seesWholeRun(gate, who, state);
    const context = (await gate.authorities.current(ref.tenantId)).policy.contexts.get(run.context)?.spec;
    const hasProvider = Object.values(context?.models ?? {}).some(Boolean);
    return {
      run,
      brief: shown.get<BriefBlob>(run.brief_digest) ?? {},
      open_steps: open.length,
      quotas,
      relatives,
      masked: !whole,
      may_export: whole && can(who, 'audit'),
      rating_note: shown.get<string>(run.rating?.reason_digest),
      may_ask_again: whole && can(who, 'configure') && hasProvider && context?.ask_again_per_day !== 0,
      may_rate: who.kind === 'person' && can(who, 'operate'),
      may_test: whole && can(who, 'keep_tests'),
      may_end: run.status === 'running' && can(who, 'configure'),
      may_hold: can(who, 'configure'),
      legal_hold: can(who, 'audit') ? keeping.hold : undefined,
      emptied: keeping.emptied,
      versions: versionsOf(recent),
      head_hash: recent.at(-1)?.hash ?? '',
      held: isHeld ? { until, may_release: can(who, 'operate') } : undefined,
    };
  },
);
