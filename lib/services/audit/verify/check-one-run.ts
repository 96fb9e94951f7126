import { isGateError } from '@/lib/core/errors';
import { ADMIN_STREAM } from '@/lib/domain/admin-events';
import { runStream } from '@/lib/domain/run/state';
import { readHead, type RunRef, type StoredEvent } from '@/lib/log/read';
import { refuseRemoved } from '@/lib/log/removal/removed-runs';
import { walkChain, walkStream } from '@/lib/log/seals/check-run';
import { type PlacedLeaf, readKeys, readLeaves, readSealOver } from '@/lib/log/seals/read-seals';
import { trustProblem } from '@/lib/proof/keys';
import type { Seal } from '@/lib/proof/seal';
import { blobsOfStream } from '@/lib/queries/audit/blobs';
import { findEvents } from '@/lib/queries/audit/events';
import { member } from '@/lib/queries/json-text';
import { configVersionsOf } from '@/lib/replay/recording';
import type { Gate } from '@/lib/runtime/gate';
import { anchorOf } from '@/lib/services/audit/anchor';
import { authoriseRun } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';
import { BlobCheck } from './check-blobs';
import { versionProblem } from './check-config-versions';
import { checkRunTables } from './check-run-tables';
import { FoldedRun } from './folded-run';
import { type Fault, Verification } from './verification';

export type RunFault = Pick<Fault, 'seq' | 'problem'>;

export interface RunIntegrity {
  events: number;
  /** The events up to this one are sound, and so is all that they name. */
  verified_to: number;
  /** A signed seal holds the chain up to this event. With 0, none does yet. */
  sealed_to: number;
  seal?: Pick<Seal, 'number' | 'sealed_at' | 'key_id'>;
  fault?: RunFault;
}

export function faultInWords({ seq, problem }: RunFault): string {
  return seq === undefined ? problem : `at event ${seq} of this run, ${problem}`;
}

/** What `verify` checks, for one run: its chain, seal, content, configuration and rows. Whatever vouches for a run asks here. */
export async function checkOneRun(gate: Gate, ref: RunRef): Promise<RunIntegrity> {
  const check = new Verification(gate.db, ref.tenantId);
  const stream = { tenant_id: ref.tenantId, stream_id: runStream(ref.runId) };
  // Before the head, so that a sealed event beyond the head is a cut tail and never a race.
  const heads = await readLeaves(gate.db, ref.tenantId, stream.stream_id);
  const { run, head } = await readHead(gate.db, ref);
  const events = Math.max(run?.seq ?? 0, heads.at(-1)?.seq ?? 0);

  const blobs = new BlobCheck(check, check.pages(blobsOfStream(stream.stream_id)));
  const folded = new FoldedRun(check, ref.tenantId, ref.runId);
  const versions = new Set<number>();
  const broken = await walkChain(gate.db, ref, { toSeq: events, heads }, (row, body) => {
    const event = body as StoredEvent;
    blobs.take({ seq: row.seq, ...stream }, event);
    folded.take(row, event);
    for (const version of configVersionsOf([event])) if (version > 0) versions.add(version);
  });
  if (broken) check.fault(stream, broken.problem, broken.seq);
  else if (folded.head.head !== head) check.fault(stream, 'its hash is not the stream’s head', events);
  await blobs.settle();
  const unsound = await configProblem(gate, ref.tenantId, [...versions]);
  if (unsound) check.fault(stream, unsound);
  await checkRunTables(check, [folded]);

  const [found] = check.report('own').faults;
  if (found) await refuseRemoved(gate.db, ref);
  const verified_to = found ? (found.seq ?? 1) - 1 : events;
  const leaf = heads.findLast(({ seq }) => seq <= verified_to);
  const seal = leaf && (await sealOver(gate, leaf));
  const fault = found && { seq: found.seq, problem: found.problem };
  if (!leaf || !seal) return { events, verified_to, sealed_to: 0, fault };
  if (typeof seal === 'string')
    return { events, verified_to, sealed_to: 0, fault: fault ?? { seq: leaf.seq, problem: seal } };
  const { number, sealed_at, key_id } = seal;
  return { events, verified_to, sealed_to: leaf.seq, seal: { number, sealed_at, key_id }, fault };
}

/** The seal that holds this leaf, or what is wrong with it. */
async function sealOver(gate: Gate, leaf: PlacedLeaf): Promise<Seal | string> {
  try {
    const [seal, keys] = [
      await readSealOver(gate.db, leaf.tenant_id, leaf.position),
      await readKeys(gate.db),
    ];
    const anchor = await anchorOf(gate, { tenantId: leaf.tenant_id, runId: '' }, { leaf, seal, keys });
    return trustProblem(keys, gate.sealKeys.publicKeys()) ?? anchor.seal;
  } catch (error) {
    if (!isGateError(error) || typeof error.details.problem !== 'string') throw error;
    return error.details.problem;
  }
}

/** Each version is the one in its event, and the tenant's chain leads from that event to a seal, or to its end. */
export async function configProblem(gate: Gate, tenant_id: string, versions: number[]) {
  const stream = { tenant_id, stream_id: ADMIN_STREAM };
  const heads = await readLeaves(gate.db, tenant_id, ADMIN_STREAM);
  const end = await gate.db.prisma.stream.findUnique({ where: { tenant_id_stream_id: stream } });
  for (const version of versions) {
    const search = { type: 'config_changed', holding: [`${member('version', version)}}`], limit: 1 };
    const [event] = await findEvents(gate.db, tenant_id, { ...search, skipsNotices: true });
    if (!event) return `configuration version ${version} is in no event`;
    const leaf = heads.find(({ seq }) => seq >= event.seq);
    const before = heads.findLast(({ seq }) => seq < event.seq);
    const stretch = {
      from: before && { seq: before.seq, head: before.hash },
      toSeq: leaf?.seq ?? end?.seq ?? event.seq,
      heads,
    };
    const seal = leaf && (await sealOver(gate, leaf));
    const problem =
      typeof seal === 'string' || (await walkStream(gate.db, stream, stretch))
        ? 'rests on a part of the tenant’s own log that is damaged'
        : await versionProblem(gate.db, tenant_id, version, event.body);
    if (problem) return `configuration version ${version} ${problem}`;
  }
  return undefined;
}

export const getRunIntegrity = service(
  'read_runs',
  async (gate, who, runId: unknown): Promise<RunIntegrity> => {
    return checkOneRun(gate, (await authoriseRun(gate, who, runId)).ref);
  },
);
