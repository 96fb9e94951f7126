import { pick } from 'es-toolkit';
import { z } from 'zod';
import type { JsonObject } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import type { RiskLevel } from '@/lib/core/vocabulary';
import { type List, Page } from '@/lib/core/wire';
import { type Ineligibility, ineligibility, type Staff } from '@/lib/domain/permissions';
import { usableTool } from '@/lib/domain/policy/compile';
import { describeCall } from '@/lib/domain/policy/describe';
import type { TargetState } from '@/lib/domain/policy/types';
import type { Authority } from '@/lib/domain/run/authority';
import type { NoteBlob, VerdictBlob } from '@/lib/domain/run/blobs';
import type { CallStep } from '@/lib/domain/run/state';
import { readBlobs } from '@/lib/log/read-blobs';
import { type Queued, readQueue } from '@/lib/queries/review/queue';
import { readReviews } from '@/lib/queries/review/requests';
import { maskBlobs } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import { SMALL_BLOB_BYTES } from './requests';

export const SPOT_CHECK_STATUSES = ['open', 'not_fine', 'fine'] as const;
export const ListSpotChecks = Page.extend({ status: z.enum(SPOT_CHECK_STATUSES).default('open') });

export interface SpotCheck {
  run_id: string;
  step_id: string;
  status: (typeof SPOT_CHECK_STATUSES)[number];
  agent: string;
  context: string;
  environment: string;
  tool: string;
  risk_level: RiskLevel;
  call_status: CallStep['status'];
  called_at: string;
  /** Left out when it is too large for a list, or has been erased. */
  params?: JsonObject;
  side_effects: string[];
  /** The rules that waived its approval. */
  waived_by: string[];
  /** The agent's own account. */
  reason?: string;
  review?: { by: string; at: string; reason?: string };
  barred?: Ineligibility;
}

/** Open checks come oldest first, and judged ones newest first. */
export const listSpotChecks = service(
  'read_approvals',
  async (gate, who, input: unknown): Promise<List<SpotCheck>> => {
    const { tenantId } = who;
    const { status, ...page } = parseInput(ListSpotChecks, input);
    const order = status === 'open' ? 'asc' : 'desc';
    const { items, next_cursor } = await readQueue<CallStep>(
      gate,
      tenantId,
      { spot_check: status },
      { ...page, order },
    );
    const reviews = status === 'open' ? [] : await readReviews(gate.db, tenantId, items);
    const refs = items.flatMap(({ run_id, step }, index) => {
      const digests = [
        step.params_digest,
        step.note_digest,
        step.verdict_digest,
        step.target_digest,
        reviews[index]?.payload.reason_digest,
      ];
      return digests.map((digest) => ({ run_id, digest }));
    });
    const owners = items.map((item, index) => ({
      ...item,
      events: reviews.slice(index, index + 1).filter((event) => event !== undefined),
    }));
    const blobs = await maskBlobs(
      gate,
      who,
      owners,
      await readBlobs(gate.db, tenantId, refs, SMALL_BLOB_BYTES),
    );
    const authority = await gate.authorities.current(tenantId);

    const checks = items.map(async (item, index): Promise<SpotCheck> => {
      const [{ run_id, run, step }, review] = [item, reviews[index]];
      const { agent, context, environment } = run;
      const tool = (await gate.authorities.policy(tenantId, step.config_version)).tools.get(step.tool);
      const params = blobs.get<JsonObject>(step.params_digest);
      const call = params && {
        context,
        tool: step.tool,
        params,
        run: { run_id, agent, calls: step.calls_before },
      };
      const grounds = blobs.get<VerdictBlob>(step.verdict_digest)?.grounds ?? [];
      return {
        run_id,
        ...pick(step, ['step_id', 'tool', 'risk_level']),
        status,
        agent,
        context,
        environment,
        params,
        call_status: step.status,
        called_at: step.created_at,
        side_effects:
          tool && call
            ? describeCall(tool, call, blobs.get<TargetState>(step.target_digest)).side_effects
            : [],
        waived_by: grounds.filter(({ then }) => then === 'allow').map(({ text }) => text),
        reason: blobs.get<NoteBlob>(step.note_digest)?.reason,
        review: review && {
          by: review.payload.person.email,
          at: review.ts,
          reason: blobs.get<string>(review.payload.reason_digest),
        },
        barred: whyBarred(who, authority, item),
      };
    });
    return { items: await Promise.all(checks), next_cursor };
  },
);

/** Only to explain a disabled button: the core decides when the verdict is given. */
export function whyBarred(who: Staff, { policy, keys }: Authority, { run, step }: Queued<CallStep>) {
  if (who.kind !== 'person') return 'not_an_approver';
  const tool = usableTool(policy, run.context, step.tool);
  const ownerMay = !tool || policy.contexts.get(run.context)?.spec.self_approval;
  const excluded_user_id = ownerMay ? undefined : keys.get(step.key_id)?.ownerId;
  return ineligibility(who, { groups: tool?.spec.approval_policy.groups ?? [], excluded_user_id });
}
