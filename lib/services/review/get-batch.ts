import { z } from 'zod';
import type { JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import type { Prisma } from '@/lib/db/generated/client';
import type { Findings } from '@/lib/domain/flags/types';
import type { Staff } from '@/lib/domain/permissions';
import type { CardBlob } from '@/lib/domain/run/blobs';
import { readRequests } from '@/lib/queries/review/requests';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';
import { batchTable } from '@/lib/views/review/batch-table';
import { gapsIn } from '@/lib/views/review/cautions';
import { isSurprising, reachOf } from '@/lib/views/review/reach';
import type { Batch, BatchMember } from '@/lib/views/review/types';
import { countValues } from '@/lib/core/values';
import { approvalsWhere, waitingFor } from './approval-filter';
import { showFlags } from './flags';
import { findPrecedents } from './precedents';
import { readBlobsOf, registrationOf, SMALL_BLOB_BYTES } from './requests';

/** As many rows as a person can really read at once. */
export const BATCH_SIZE = LIMITS.batchRequests;

/** The requests that wait for this person's vote and may be decided together with others. */
export async function batchable(gate: Gate, who: Staff): Promise<Prisma.ApprovalWhereInput> {
  const pending = await approvalsWhere(gate, who, { status: 'pending' });
  const { tools } = (await gate.authorities.current(who.tenantId)).policy.config;
  const signed = tools.filter(({ approval_policy }) => approval_policy.passkey).map(({ tool }) => tool);
  return {
    AND: [pending, waitingFor(who, gate.clock.now()), { tool: { notIn: signed } }],
    risk_level: { not: 'critical' },
  };
}

const MAX_VALUES = 60;

const name = z
  .string()
  .max(200)
  .regex(/^\P{Cc}+$/u);
const Input = z.object({ tool: name, agent: name, context: name });

/** The most urgent of the like requests that await this person, as one table. */
export const getBatch = service({ person: 'decide' }, async (gate, who, input: unknown): Promise<Batch> => {
  const likeness = parseInput(Input, input);
  const where = { ...(await batchable(gate, who)), ...likeness };
  const [total, rows] = await Promise.all([
    gate.db.prisma.approval.count({ where }),
    gate.db.prisma.approval.findMany({
      where,
      select: { approval_id: true },
      orderBy: [{ expires_at: 'asc' }, { approval_id: 'asc' }],
      take: BATCH_SIZE,
    }),
  ]);
  const requests = await readRequests(
    gate.db,
    who.tenantId,
    rows.map((row) => row.approval_id),
  );
  const blobs = await readBlobsOf(
    gate,
    who,
    requests,
    (step) => [step.params_digest, step.flags_digest, step.approval.card_digest],
    SMALL_BLOB_BYTES,
  );
  const small = requests.flatMap((request) => {
    const params = blobs.get<JsonObject>(request.step.params_digest);
    const card = blobs.get<CardBlob>(request.step.approval.card_digest);
    return params && card && !request.step.approval.passkey && countValues(params, MAX_VALUES) <= MAX_VALUES
      ? [{ ...request, params, card }]
      : [];
  });
  const [first] = small;
  if (!first)
    return { ...likeness, members: [], shared: [], columns: [], left_out: total, on_reject: 'replan' };
  // One table has one schema and one account of the rollback.
  const shown = small.filter(({ step }) => step.registration_digest === first.step.registration_digest);

  const { spec, schema } = await registrationOf(gate, who.tenantId, first, likeness.context);
  const [flags, precedents] = await Promise.all([
    showFlags(
      gate,
      who,
      shown.map(({ step, params }) => ({ flags: blobs.get<Findings>(step.flags_digest)?.flags, params })),
    ),
    findPrecedents(gate, who, shown),
  ]);
  const members = shown.map(({ run_id, step, params, card }, index): BatchMember => {
    const cautions: BatchMember['cautions'] = precedents[index]?.map(({ kind }) => kind) ?? [];
    cautions.push(...gapsIn(card, spec, params));
    if (card.warnings || reachOf(card).some(isSurprising) || card.preview?.no_preview)
      cautions.push('warned');
    if (step.approval.flagged) cautions.push('flagged');
    if (Object.values(card.before ?? {}).some((text) => text !== null)) cautions.push('overwrites');
    const { approval_id, expires_at, approvers_required, votes } = step.approval;
    return {
      approval_id,
      action_hash: step.action_hash,
      risk_level: step.risk_level,
      expires_at,
      approvers_required,
      approvals: votes.length,
      side_effects: card.side_effects,
      parsed: card.parsed,
      preview: card.preview,
      target_summary: card.target_summary ?? [],
      affected_count: card.affected_count,
      cautions,
      flags: flags[index] ?? [],
      step: { run_id, step_id: step.step_id },
    };
  });
  const { reversible, impact_scope, rollback } = first.card;
  return {
    ...likeness,
    ...batchTable(
      shown.map(({ params }) => params),
      schema,
    ),
    members,
    left_out: Math.max(0, total - members.length),
    registration: shown.every(({ card }) => card.reversible === reversible)
      ? { reversible, impact_scope, rollback }
      : undefined,
    on_reject: first.step.approval.on_reject,
  };
});
