import { z } from 'zod';
import { GateError, messageOf } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import type { RunEvent } from '@/lib/domain/run/events';
import { runStream } from '@/lib/domain/run/state';
import { readRunErasures } from '@/lib/log/erasures';
import type { RunRef } from '@/lib/log/read';
import { walkChain } from '@/lib/log/seals/check-run';
import { damaged, readLatestSeal } from '@/lib/log/seals/read-seals';
import { readStoredBlobs } from '@/lib/log/stored-blobs';
import { attestedDigests, type Bundle } from '@/lib/proof/bundle';
import { checkBundle } from '@/lib/proof/verify-bundle';
import { sizeBlobs } from '@/lib/queries/audit/blobs';
import { maskedFor } from '@/lib/replay/masked-config';
import { configVersionsOf } from '@/lib/replay/recording';
import type { Gate } from '@/lib/runtime/gate';
import { configProblem } from '@/lib/services/audit/verify/check-one-run';
import { authoriseRun } from '@/lib/services/runs/access';
import { authoriseWholeRun } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import { anchorOf, leavesUpTo, linkedSizes, SealNumber } from './anchor';

/** A run with no layouts is written in the first version of the format, which older verifiers read. */
export async function contentOf(
  { db }: Gate,
  ref: RunRef,
): Promise<Pick<Bundle, 'version' | 'blobs' | 'layouts'>> {
  const [{ bytes = 0, joined_bytes = 0 } = {}] = await sizeBlobs(db, ref.tenantId, runStream(ref.runId));
  if (bytes > LIMITS.bundleBytes) throw tooLarge('This run holds', LIMITS.bundleBytes);
  if (joined_bytes > LIMITS.bundleJoinedBytes)
    throw tooLarge('This run’s requests come to', LIMITS.bundleJoinedBytes);
  const { blobs, layouts } = await readStoredBlobs(db, ref);
  return layouts.size > 0 ? { version: 2, blobs, layouts: [...layouts.values()] } : { version: 1, blobs };
}

const tooLarge = (what: string, most: number) =>
  new GateError('body_too_large', `${what} more than the ${most / 2 ** 20} MB that fit in a bundle.`);

/** The bundle leaves out the tenant's own chain, so the gate checks these against it before it signs for them. */
async function configsOf(gate: Gate, tenant_id: string, events: RunEvent[]): Promise<Bundle['configs']> {
  const versions = configVersionsOf(events).filter(Boolean);
  const problem = await configProblem(gate, tenant_id, versions);
  if (problem) throw damaged(problem);
  const rows = await gate.db.prisma.configVersion.findMany({
    where: { tenant_id, version: { in: versions } },
    select: { version: true, config: true, definitions: true },
    orderBy: { version: 'asc' },
  });
  return rows.map(({ version, ...texts }) => ({ version, ...maskedFor(events, texts) }));
}

export const ExportBundleInput = z.object({ seal: SealNumber.optional() });

/** Seals the run and exports all of it. `seal` names a kept seal that the bundle is to be checked against. */
export const exportBundle = service(
  'audit',
  async (gate, who, runId: unknown, input: unknown = {}): Promise<Bundle> => {
    const { ref, run } = await authoriseRun(gate, who, runId);
    await authoriseWholeRun(gate, who, run);
    const asked = parseInput(ExportBundleInput, input);
    return gate.share.heavy(ref.tenantId, () => bundleOf(gate, ref, run.seq, asked.seal));
  },
);

async function bundleOf(gate: Gate, ref: RunRef, seq: number, keptSeal?: number): Promise<Bundle> {
  const heads = await leavesUpTo(gate, ref, seq);
  const leaf = heads.at(-1);
  if (!leaf || leaf.seq < seq) throw damaged(`event ${seq} lies beyond its stream’s head`);
  const events: string[] = [];
  const fault = await walkChain(gate.db, ref, { toSeq: leaf.seq, heads }, ({ body }) => events.push(body));
  if (fault) throw damaged(`at event ${fault.seq} of this run, ${fault.problem}`);

  const seal = await readLatestSeal(gate.db, ref.tenantId);
  const { keys, signer } = await gate.sealKeys.current();
  const anchor = await anchorOf(gate, ref, { leaf, seal, keys }, await linkedSizes(gate, leaf, keptSeal));
  const parsed = events.map((body) => JSON.parse(body) as RunEvent);
  const { version, ...stored } = await contentOf(gate, ref);
  const contents = {
    configs: await configsOf(gate, ref.tenantId, parsed),
    events,
    ...stored,
    erasures: await readRunErasures(gate.db, ref),
  };
  const said = {
    format: 'trisluice.export' as const,
    version: 1 as const,
    tenant_id: ref.tenantId,
    run_id: ref.runId,
    seq: leaf.seq,
    hash: leaf.hash,
    ...attestedDigests({ ...anchor, ...contents }),
    exported_at: new Date(gate.clock.now()).toISOString(),
    key_id: signer.key_id,
  };
  const attestation = { ...said, signature: signer.sign(said) };
  const bundle: Bundle = { format: 'trisluice.bundle', version, ...anchor, attestation, ...contents };
  try {
    checkBundle(bundle);
  } catch (error) {
    throw damaged(`its bundle would not verify (${messageOf(error)})`);
  }
  return bundle;
}
