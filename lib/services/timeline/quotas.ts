import type { RunState } from '@/lib/domain/run/state';
import type { QuotaMeter } from '@/lib/domain/timeline/types';
import { readFamilyUse } from '@/lib/log/family-use';
import type { RunRef } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';

const COUNTED = ['calls', 'tokens', 'turns'] as const;

export async function readQuotas(gate: Gate, ref: RunRef, run: RunState): Promise<QuotaMeter[]> {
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
