import { pointsOf } from '@/lib/domain/observe/figures';
import type { Finding, Sample } from '@/lib/domain/observe/types';
import { baselineOf } from '@/lib/domain/observe/verdict';
import type { ObservedEffect } from '@/lib/domain/operations/types';
import type { Staff } from '@/lib/domain/permissions';
import type { CallStep, Observation } from '@/lib/domain/run/state';
import { blobsNamedIn } from '@/lib/proof/named-blobs';
import type { Gate } from '@/lib/runtime/gate';
import { readBlobsOf } from '@/lib/services/review/requests';

/** The samples of an observed call, by read, with the verdict once there is one. */
export async function readEffect(
  gate: Gate,
  who: Staff,
  run_id: string,
  step: CallStep,
): Promise<ObservedEffect | undefined> {
  const { observation } = step;
  if (!observation?.from || !observation.until) return undefined;
  const { from, until, every_ms, verdict, findings_digest } = observation;
  const blobs = await readBlobsOf(gate, who, [{ run_id, step }], () => blobsNamedIn(observation));
  const samples = (side: Observation['before']) =>
    side.flatMap(({ sample_digest }) => blobs.get<Sample>(sample_digest) ?? []);
  const before = baselineOf(samples(observation.before), { from, until, every_ms });
  const after = samples(observation.after);

  const registered = (await gate.authorities.policy(who.tenantId, step.config_version)).tools.get(step.tool);
  const reads = Object.entries(registered?.spec.observe?.reads ?? {}).map(([name, { label = name }]) => ({
    name,
    label,
    before: pointsOf(before, name),
    after: pointsOf(after, name),
    error: [...before, ...after].findLast(({ errors }) => errors?.[name])?.errors?.[name],
  }));
  return { from, until, verdict, findings: blobs.get<Finding[]>(findings_digest) ?? [], reads };
}
