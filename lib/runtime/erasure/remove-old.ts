import type { Transaction } from '@/lib/db/database';
import { ADMIN_STREAM } from '@/lib/domain/admin-events';
import { msOfDays, type Removable } from '@/lib/domain/config/retention';
import type { Authority } from '@/lib/domain/run/authority';
import { GATE } from '@/lib/domain/run/draft';
import { changeTenant } from '@/lib/log/change-tenant';
import {
  type After,
  lockOldRuns,
  type OldRun,
  placeOf,
  readOldRuns,
  type Search,
} from '@/lib/log/removal/old-runs';
import { removeContent } from '@/lib/log/removal/remove-content';
import { dropChores, removeRuns } from '@/lib/log/removal/remove-runs';
import { packPositions, signNotice } from '@/lib/proof/removal';
import type { Gate } from '@/lib/runtime/gate';
import { needsOf } from './needs';

/** One step takes no more than this, unless a single run is more. */
const A_STEP = { runs: 100, events: 1_000, bytes: 16 * 2 ** 20 };

export const hasWork = (what: Removable, run: OldRun) =>
  run.is_due && !run.keep && (what === 'runs' || run.has_content || !run.counts);

const mayGo = (what: Removable, run: OldRun) => run.is_sealed && hasWork(what, run);

/** Takes one step through the runs that are `days` old. It says where the next begins, unless it has come to their end. */
export async function removeOld(
  gate: Gate,
  authority: Authority,
  { what, days, after }: { what: Removable; days: number; after?: After },
): Promise<{ after?: After } | undefined> {
  const cutoff = new Date(gate.clock.now() - msOfDays(days));
  const search = {
    tenantId: authority.tenantId,
    what,
    cutoff,
    needs: await needsOf(gate, authority.policy.config),
  };
  const page = await readOldRuns(gate.db.prisma, search, { after, limit: A_STEP.runs });
  const seen = withinOneStep(what, page);
  const going = seen.filter((run) => mayGo(what, run)).map(({ run_id }) => run_id);
  if (going.length > 0 && (await remove(gate, search, { days, version: authority.configVersion }, going)))
    return { after };
  const last = seen.at(-1);
  const isEnd = seen.length === page.length && page.length < A_STEP.runs;
  return last && !isEnd ? { after: placeOf(last) } : undefined;
}

function withinOneStep(what: Removable, page: OldRun[]): OldRun[] {
  let [events, bytes] = [0, 0];
  const full = page.findIndex((run) => {
    if (!mayGo(what, run)) return false;
    const isFirst = events === 0;
    events += run.events;
    bytes += run.bytes;
    return !isFirst && (events > A_STEP.events || bytes > A_STEP.bytes);
  });
  return full === -1 ? page : page.slice(0, full);
}

/**
 * The removal and its notice commit together, in the tenant's turn, so neither a hold nor a longer period can come
 * between. True if some of these runs' content is left for another step.
 */
async function remove(
  gate: Gate,
  search: Search,
  { days, version }: { days: number; version: number },
  wanted: string[],
): Promise<boolean> {
  const { tenantId: tenant_id, what } = search;
  const { signer } = await gate.sealKeys.current();
  return changeTenant(gate, { tenantId: tenant_id, actor: GATE }, async (tx, now) => {
    const { config_version } = await tx.tenant.findUniqueOrThrow({ where: { id: tenant_id } });
    const isCurrent = config_version === version && search.cutoff.getTime() + msOfDays(days) <= now.getTime();
    const runs = isCurrent ? (await lockOldRuns(tx, search, wanted)).filter((run) => mayGo(what, run)) : [];
    if (runs.length === 0) return { events: [], value: false };

    const admin = { tenant_id, stream_id: ADMIN_STREAM };
    const seq = (await tx.stream.findUniqueOrThrow({ where: { tenant_id_stream_id: admin } })).seq + 1;
    const place = { tenant_id, seq, ts: now.toISOString() };
    const run_ids = runs.map(({ run_id }) => run_id);
    const active_at = new Date(Math.max(...runs.map((run) => run.active_at.getTime()))).toISOString();
    const removal = { run_ids, days, config_version, active_at };
    await noteNotice(tx, tenant_id, seq);
    if (!gate.db.bucket) await dropChores(tx, tenant_id, run_ids);
    if (what === 'runs') {
      const leaves = packPositions(await removeRuns(tx, tenant_id, run_ids, seq));
      return { events: [signNotice(signer, place, 'runs_removed', { ...removal, leaves })], value: false };
    }
    const { blobs, more } = await removeContent(tx, tenant_id, runs, seq);
    return { events: [signNotice(signer, place, 'content_removed', { ...removal, blobs })], value: more };
  });
}

async function noteNotice({ noticeStretch }: Transaction, tenant_id: string, seq: number): Promise<void> {
  const { count } = await noticeStretch.updateMany({
    where: { tenant_id, to_seq: seq - 1 },
    data: { to_seq: seq },
  });
  if (count === 0) await noticeStretch.create({ data: { tenant_id, from_seq: seq, to_seq: seq } });
}
