import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { Page, type List } from '@/lib/core/wire';
import { can } from '@/lib/domain/permissions';
import type { Operation } from '@/lib/domain/run/state';
import { containing } from '@/lib/queries/json-text';
import { readQueue } from '@/lib/queries/review/queue';
import { readBlobsOf, SMALL_BLOB_BYTES } from '@/lib/services/review/requests';
import { summariesOf } from '@/lib/services/review/summaries';
import { service } from '@/lib/services/service';
import { operationItem } from '@/lib/views/operations/item';
import { STANDINGS, type OperationItem } from '@/lib/views/operations/types';
import { readRollbacks } from './find-operation';

export const ListOperations = Page.extend({ standing: z.enum([...STANDINGS, 'settled']).optional() });

/** What an approver may list: the writes that people approved, or were asked to look into. */
const FOR_APPROVERS = {
  OR: [{ ledger: { in: ['unknown', 'task', 'attended'] } }, { state: containing('"approval":{') }],
};

/** The writes that were sent. Those that wait for people come oldest first, and the others newest first. */
export const listOperations = service(
  'read_runs',
  async (gate, who, input: unknown): Promise<List<OperationItem>> => {
    const { standing, ...page } = parseInput(ListOperations, input);
    const ledger = standing === 'settled' ? { in: ['plain', 'attended'] } : (standing ?? { not: null });
    const where = { ledger, ...(!can(who, 'read_all_runs') && FOR_APPROVERS) };
    const order = standing === 'unknown' || standing === 'task' ? 'asc' : 'desc';
    const { items, next_cursor } = await readQueue<Operation>(gate, who.tenantId, where, { ...page, order });
    const blobs = await readBlobsOf(gate, who, items, (step) => [step.resource_digest], SMALL_BLOB_BYTES);
    const rollbacks = await readRollbacks(
      gate,
      who.tenantId,
      items.map(({ step }) => step),
    );
    const summaries = await summariesOf(gate, who, items);
    return {
      items: items.map(({ run, step }, at) => ({
        ...operationItem(run, step, blobs.get<string>(step.resource_digest), rollbacks.get(step)?.status),
        summary: summaries[at],
      })),
      next_cursor,
    };
  },
);
