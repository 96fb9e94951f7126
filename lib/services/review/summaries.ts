import { omit } from 'es-toolkit';
import type { JsonObject } from '@/lib/core/json';
import { namedLeaves } from '@/lib/core/values';
import { sourceOf } from '@/lib/domain/effects/source';
import type { Staff } from '@/lib/domain/permissions';
import { describeCall } from '@/lib/domain/policy/describe';
import type { TargetState } from '@/lib/domain/policy/types';
import { languagesOf } from '@/lib/domain/policy/understand';
import type { CallStep } from '@/lib/domain/run/state';
import type { Blobs } from '@/lib/log/read-blobs';
import type { Queued } from '@/lib/queries/review/queue';
import type { Gate } from '@/lib/runtime/gate';
import { shorten, summarise } from '@/lib/views/review/summary';
import { readBlobsOf, SMALL_BLOB_BYTES } from './requests';

const SUMMARY_CHARS = 160;

/** A call's code as it was written, and then its other parameters. */
export function codeAndValues(
  spec: Parameters<typeof languagesOf>[0] | undefined,
  params: JsonObject,
): string {
  const coded = spec ? Object.keys(languagesOf(spec)) : [];
  const code = coded.flatMap((name) => sourceOf(params[name]) ?? []);
  const values = summarise(namedLeaves(omit(params, coded)), SUMMARY_CHARS);
  return shorten([...code, values].filter(Boolean).join(' · '), SUMMARY_CHARS);
}

/**
 * What a call does, on one line: in its registration's words, or else its code, or else its parameters. A call that is too large
 * for a list, or was erased, has none. `blobs` holds its parameters and its target, as the reader may see them.
 */
export async function summaryOf(
  gate: Gate,
  tenantId: string,
  { run: { run_id, agent, context }, step }: Queued<CallStep>,
  blobs: Blobs,
): Promise<string | undefined> {
  const params = blobs.get<JsonObject>(step.params_digest);
  const tool = (await gate.authorities.policy(tenantId, step.config_version)).tools.get(step.tool);
  if (!params || !tool) return params && summarise(namedLeaves(params), SUMMARY_CHARS);
  const call = { context, tool: step.tool, params, run: { run_id, agent, calls: step.calls_before } };
  // A sentence with no value in it would be the same on every row.
  const isParticular = tool.spec.side_effects.some((sentence) => sentence.includes('{{'));
  const written = isParticular ? '' : codeAndValues(tool.spec, params);
  if (written) return written;
  const { side_effects } = describeCall(tool, call, blobs.get<TargetState>(step.target_digest));
  return shorten(side_effects.join(' · '), SUMMARY_CHARS);
}

export async function summariesOf(
  gate: Gate,
  who: Staff,
  calls: Queued<CallStep>[],
): Promise<(string | undefined)[]> {
  const blobs = await readBlobsOf(
    gate,
    who,
    calls,
    (step) => [step.params_digest, step.target_digest],
    SMALL_BLOB_BYTES,
  );
  return Promise.all(calls.map((call) => summaryOf(gate, who.tenantId, call, blobs)));
}
