import { GENESIS, linkProblem } from '@/lib/proof/chain';
import { findEvents } from '@/lib/queries/audit/events';
import { readStretches, type Stretch } from '@/lib/queries/watch/sweeps';
import type { Gate } from '@/lib/runtime/gate';
import { noteCheck } from './checks';

const LEAVES_A_PAGE = 500;
const PAGES_A_SWEEP = 40;
const EVENTS_A_PAGE = 2_000;

async function problemIn(
  gate: Gate,
  tenant_id: string,
  { stream_id, from_seq, from_hash, seq, hash }: Stretch,
) {
  let previous = { seq: from_seq, head: from_hash };
  while (previous.seq < seq) {
    const search = { stream_id, afterSeq: previous.seq, toSeq: seq, limit: EVENTS_A_PAGE };
    const rows = await findEvents(gate.db, tenant_id, search);
    if (rows.length === 0) return `event ${previous.seq + 1} is missing`;
    for (const row of rows) {
      const problem = linkProblem({ tenant_id, stream_id }, previous, row);
      if (problem) return `event ${row.seq}: ${problem}`;
      previous = { seq: row.seq, head: row.hash };
    }
  }
  return previous.head === hash ? undefined : `event ${seq} is not the one that was sealed`;
}

/** Checks the events that have been sealed since the last sweep, and checks again the streams that failed. */
export async function verifyNewEvents(gate: Gate, tenant_id: string): Promise<void> {
  const { prisma } = gate.db;
  for (const { subject: stream_id } of await prisma.check.findMany({
    where: { tenant_id, kind: 'verify', ok: false },
    take: 100,
  })) {
    const leaf = await prisma.sealLeaf.findFirst({
      where: { tenant_id, stream_id },
      orderBy: { seq: 'desc' },
    });
    if (leaf && !(await problemIn(gate, tenant_id, { ...leaf, from_seq: 0, from_hash: GENESIS })))
      await noteCheck(gate, tenant_id, 'verify', stream_id);
  }

  let verified = Number((await prisma.watch.findUnique({ where: { tenant_id } }))?.verified_leaves ?? 0);
  for (let page = 0; page < PAGES_A_SWEEP && !gate.background.closing; page++) {
    const rows = await readStretches(gate.db, tenant_id, verified, LEAVES_A_PAGE);
    if (rows.length === 0) return;
    for (const stretch of rows) {
      const problem = await problemIn(gate, tenant_id, stretch);
      // Retention takes a run's leaves with its events, and `verify` holds that against its notice.
      const where = { tenant_id, position: stretch.position };
      if (problem && (await prisma.sealLeaf.count({ where })) > 0)
        await noteCheck(gate, tenant_id, 'verify', stretch.stream_id, problem);
      verified = stretch.position + 1;
    }
    const progress = { verified_leaves: verified };
    await prisma.watch.upsert({
      where: { tenant_id },
      create: { tenant_id, due_at: new Date(0), ...progress },
      update: progress,
    });
  }
}
