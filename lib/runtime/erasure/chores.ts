import { GATE } from '@/lib/domain/run/draft';
import type { Gate } from '@/lib/runtime/gate';
import { applyErasure, Overtaken, UnderHold } from './apply';
import { longestWindowMs, surveyErasure } from './survey';

const REASON = 'It was copied or drawn from content that was erased earlier.';

/** A claim only puts the due time off: if this node dies, or a copy is still in use or under a legal hold, the chore comes due again. */
const CLAIM = `
  UPDATE erasure_chores SET due_at = $1::timestamptz + interval '1 minute'
  WHERE id = (SELECT id FROM erasure_chores WHERE due_at <= $1 ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
  RETURNING id, tenant_id, run_id, digests`;

type Chore = Record<'id' | 'tenant_id' | 'run_id', string> & { digests: string[] };

/** Follows each erasure that is due to its copies, indexes and charges. One that fails holds up no other. */
export async function finishErasures(gate: Gate): Promise<undefined> {
  const now = new Date(gate.clock.now());
  while (!gate.background.closing) {
    const [chore] = (await gate.db.pool.query<Chore>(CLAIM, [now])).rows;
    if (!chore) return;
    const { tenant_id, run_id } = chore;
    await gate.background.run('finish an erasure', { tenant_id, run_id }, () => finish(gate, chore));
  }
}

async function finish(gate: Gate, { id, tenant_id: tenantId, run_id: runId, digests }: Chore): Promise<void> {
  const all = await surveyErasure(gate, { tenantId, runId }, { digests, reindexAll: true });
  const free = all.filter(({ busy }) => !busy);
  await applyErasure(gate, { tenantId, actor: GATE, reason: REASON }, free, async (tx) => {
    if (free.length === all.length) await tx.erasureChore.deleteMany({ where: { id } });
  }).catch((error: unknown) => {
    if (!(error instanceof Overtaken || error instanceof UnderHold)) throw error;
  });
}

/** Destroys the sealed charges that no limit counts any more. */
export async function dropSpentCharges(gate: Gate): Promise<undefined> {
  const now = gate.clock.now();
  const counts_until = { lte: new Date(now) };
  const { erasedCharge } = gate.db.prisma;
  for (const { tenant_id } of await erasedCharge.groupBy({ by: ['tenant_id'], where: { counts_until } })) {
    // A window may have been made longer since.
    const since = now - longestWindowMs((await gate.authorities.current(tenant_id)).policy);
    await erasedCharge.deleteMany({
      where: { tenant_id, counts_until, charged_at: { lte: new Date(Math.max(0, since)) } },
    });
  }
}
