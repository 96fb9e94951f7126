import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { id } from '@/lib/core/wire';
import { actorOf } from '@/lib/domain/permissions';
import { wholly } from '@/lib/domain/run/erasure/plan';
import { runStream } from '@/lib/domain/run/state';
import type { RunRef } from '@/lib/log/read';
import { Hex32 } from '@/lib/proof/signing';
import { eraseInRun, refuseOpen } from '@/lib/runtime/erasure/erase-run';
import type { Gate } from '@/lib/runtime/gate';
import { authoriseRun } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';

export const EraseBlobsInput = z
  .strictObject({
    steps: z.array(id).max(1_000).default([]),
    digests: z.array(Hex32).max(1_000).default([]),
    reason: z.string().trim().min(1).max(2_000),
  })
  .refine(({ steps, digests }) => steps.length + digests.length > 0, 'must name steps or digests');

export interface Erased {
  /** The digests of this run's blobs. */
  erased: string[];
  /** The same, of its forks and rollbacks. */
  copies?: { run_id: string; erased: string[] }[];
  /** Content that stays, because these other steps hold the same. Naming its digest erases it for them too. */
  kept?: { run_id: string; digest: string; steps: string[] }[];
}

/** Destroys content with all that was copied or drawn from it. Its digests stay in the events, so the chain still verifies. */
export const eraseBlobs = service(
  'configure',
  async (gate, who, runId: unknown, input: unknown): Promise<Erased> => {
    const { ref } = await authoriseRun(gate, who, runId);
    const { steps, digests, reason } = parseInput(EraseBlobsInput, input);
    await refuseOpen(gate, ref);
    await refuseAbsent(gate, ref, steps, digests);
    const wanted = { digests, losses: wholly(steps) };
    const erasures = await eraseInRun(gate, ref, wanted, { actor: actorOf(who), reason });
    const [own, ...copies] = erasures.map((one) => ({ run_id: one.ref.runId, erased: one.digests }));
    const kept = erasures.flatMap((one) => one.kept.map((blob) => ({ run_id: one.ref.runId, ...blob })));
    return {
      erased: own?.erased ?? [],
      copies: ifAny(copies.filter((copy) => copy.erased.length > 0)),
      kept: ifAny(kept),
    };
  },
);

const ifAny = <Item>(items: Item[]) => (items.length > 0 ? items : undefined);

async function refuseAbsent(
  { db }: Gate,
  { tenantId: tenant_id, runId }: RunRef,
  steps: string[],
  digests: string[],
) {
  const blobs = await db.prisma.blob.findMany({
    where: { tenant_id, stream_id: runStream(runId), digest: { in: digests } },
    select: { digest: true },
  });
  const absent = digests.find((digest) => !blobs.some((blob) => blob.digest === digest));
  if (absent) throw new GateError('not_found', `This run has no blob ${absent}.`);
  const rows = await db.prisma.step.findMany({
    where: { tenant_id, run_id: runId, step_id: { in: steps } },
    select: { step_id: true },
  });
  const unknown = steps.find((step) => !rows.some(({ step_id }) => step_id === step));
  if (unknown) throw new GateError('step_not_found', `This run has no step "${unknown}".`);
}
