import { doBlobChore } from '@/lib/log/blob-chores';
import { copySeals } from '@/lib/log/seals/copy-seals';
import { sealTenant, unsealedTenants } from '@/lib/log/seals/seal-tenant';
import { mergeTallies } from '@/lib/log/tallies';
import { dropSpentCharges, finishErasures } from './erasure/chores';
import { keepToRetention } from './erasure/retention';
import type { Gate } from './gate';

const CHORE_PAUSE_MS = 1_000;
const ERASURE_PAUSE_MS = 10_000;
const MERGE_PAUSE_MS = 5_000;

/** Seals every tenant whose log has grown. One that cannot be sealed holds up no other. True if there may be more. */
export async function sealAll(gate: Gate): Promise<boolean> {
  let more = false;
  for (const tenant_id of await unsealedTenants(gate.db)) {
    const sealed = await gate.background.run('seal the log', { tenant_id }, () =>
      sealTenant(gate, tenant_id),
    );
    more ||= sealed?.more ?? false;
  }
  return more;
}

export function copyDueSeals(gate: Gate): Promise<boolean> {
  return copySeals(gate, ({ tenant_id, number }, problem) =>
    gate.logger.warn({ tenant_id, seal: number, problem }, 'could not copy a seal'),
  );
}

export function startKeepingLog(gate: Gate): void {
  const { background, proofSettings, db, clock } = gate;
  background.every('seal the log', proofSettings.sealEveryMs, () => sealAll(gate));
  background.every('merge tallies', MERGE_PAUSE_MS, () => mergeTallies(db));
  background.every('finish erasures', ERASURE_PAUSE_MS, () => finishErasures(gate));
  background.every('drop erased calls’ charges', ERASURE_PAUSE_MS, () => dropSpentCharges(gate));
  background.every('remove what retention no longer keeps', CHORE_PAUSE_MS, () => keepToRetention(gate));
  background.every('copy seals', CHORE_PAUSE_MS, () => copyDueSeals(gate));
  background.every('move a blob to or from the bucket', CHORE_PAUSE_MS, () => doBlobChore(db, clock.now()));
}
