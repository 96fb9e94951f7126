import { pick } from 'es-toolkit';
import { z } from 'zod';
import type { JsonObject } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import type { List } from '@/lib/core/wire';
import type { Policy } from '@/lib/domain/policy/compile';
import type { CardBlob } from '@/lib/domain/run/blobs';
import type { Blobs } from '@/lib/log/read-blobs';
import { service } from '@/lib/services/service';
import { shorten } from '@/lib/views/review/summary';
import { INBOX_TABS, type InboxRow } from '@/lib/views/review/types';
import { listHeld } from './list-approvals';
import type { Held } from './load-approval';
import { readBlobsOf } from './requests';
import { codeAndValues } from './summaries';

const PAGE_ROWS = 50;
const SUMMARY_CHARS = 160;
/** The list is polled, and must not read megabytes for one line. */
const SUMMARISED_BYTES = 128 * 1024;

// `listHeld` checks the filters and the cursor.
const Input = z.looseObject({ tab: z.enum(INBOX_TABS).default('mine') });

export const listInbox = service(
  'read_approvals',
  async (gate, who, input: unknown): Promise<List<InboxRow>> => {
    const { tab, ...filters } = parseInput(Input, input);
    const { items, next_cursor } = await listHeld(gate, who, {
      ...filters,
      status: tab === 'decided' ? 'decided' : 'pending',
      mine: tab === 'mine',
      limit: PAGE_ROWS,
    });
    const blobs = await readBlobsOf(
      gate,
      who,
      items.map(({ run, step }) => ({ run_id: run.run_id, step })),
      (step) => [step.params_digest, step.approval.card_digest],
      SUMMARISED_BYTES,
    );
    const rows = items.map(async (held) =>
      toRow(held, blobs, await gate.authorities.policy(who.tenantId, held.step.config_version)),
    );
    return { items: await Promise.all(rows), next_cursor };
  },
);

function toRow({ run, step }: Held, blobs: Blobs, { tools }: Policy): InboxRow {
  const spec = tools.get(step.tool)?.spec;
  const { votes, card_digest } = step.approval;
  const effects = blobs.get<CardBlob>(card_digest)?.side_effects.join(' · ');
  const params = effects ? undefined : blobs.get<JsonObject>(step.params_digest);
  return {
    ...pick(step.approval, ['approval_id', 'status', 'approvers_required', 'expires_at', 'closed_at']),
    ...pick(step, ['tool', 'risk_level']),
    ...pick(run, ['agent', 'context', 'environment']),
    call_status: step.status,
    flagged: step.approval.flagged,
    approvals: votes.filter(({ kind }) => kind === 'approve').length,
    summary: effects ? shorten(effects, SUMMARY_CHARS) : params && codeAndValues(spec, params),
  };
}
