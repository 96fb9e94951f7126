import type { JsonObject } from '@/lib/core/json';
import type { Transaction } from '@/lib/db/database';
import { referenceOf } from '@/lib/domain/policy/describe';
import type { CardBlob } from '@/lib/domain/run/blobs';
import { type CallStep, hasApproval, type RunState } from '@/lib/domain/run/state';
import { searchText } from './project';
import type { RunRef } from './read';
import { readRunBlobs } from './read-blobs';
import { policyCallOf, type Policies, readReferences } from './references';
import { fingerprintOf } from './twins';

export type Indexes = Awaited<ReturnType<typeof indexesOf>>;

/** What the search indexes hold of these calls once the blobs that are `gone` have been erased. */
export async function indexesOf(
  store: Policies,
  tenantId: string,
  run: RunState,
  calls: CallStep[],
  gone: Set<string>,
) {
  const references = await readReferences(
    store,
    tenantId,
    calls.map((step) => ({ run, step })),
    gone,
  );
  const indexes = [];
  for (const step of calls) {
    const sources = [step.params_digest, step.origin?.params_digest, step.approval?.card_digest];
    const left = sources.filter((digest) => digest && !gone.has(digest));
    const blobs = (await readRunBlobs(store.db, { tenantId, runId: run.run_id }, left)).withoutAltered();
    const [params, originParams] = sources.slice(0, 2).map((digest) => blobs.get<JsonObject>(digest));
    const tool = (await store.authorities.policy(tenantId, step.config_version)).tools.get(step.tool);
    const index = params && {
      params,
      reference: tool && referenceOf(tool, policyCallOf({ run, step }, params)),
      sideEffects: blobs.get<CardBlob>(step.approval?.card_digest)?.side_effects ?? [],
    };
    const fingerprint = (of?: JsonObject) => (of ? fingerprintOf(tenantId, run, step.tool, of) : null);
    indexes.push({
      step_id: step.step_id,
      reference: references.get(step)?.[0] ?? null,
      fingerprint: fingerprint(params),
      origin_fingerprint: fingerprint(originParams),
      search_text: hasApproval(step) ? searchText(run, step, index) : '',
    });
  }
  return indexes;
}

// All of the run's search entries are emptied, and then filled in again from what is left.
const REINDEX = `
  WITH given AS (
    SELECT * FROM json_to_recordset($3::json)
      AS g (step_id text, reference text, fingerprint text, origin_fingerprint text, search_text text)),
  calls AS (
    UPDATE steps s SET reference = g.reference, fingerprint = g.fingerprint, origin_fingerprint = g.origin_fingerprint
    FROM given g WHERE s.tenant_id = $1 AND s.run_id = $2 AND s.step_id = g.step_id),
  entries AS (
    UPDATE search_entries SET text = NULL, masked_text = NULL, version = version + 1, due_at = now()
    WHERE tenant_id = $1 AND run_id = $2)
  UPDATE approvals a SET search_text = g.search_text
  FROM given g WHERE a.tenant_id = $1 AND a.run_id = $2 AND a.step_id = g.step_id`;

export async function reindex(tx: Transaction, { tenantId, runId }: RunRef, indexes: Indexes): Promise<void> {
  await tx.$executeRawUnsafe(REINDEX, tenantId, runId, JSON.stringify(indexes));
}
