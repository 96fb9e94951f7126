import { omit } from 'es-toolkit';
import type { JsonObject } from '@/lib/core/json';
import { namedLeaves } from '@/lib/core/values';
import { sourceOf } from '@/lib/domain/effects/source';
import type { Staff } from '@/lib/domain/permissions';
import { describeCall } from '@/lib/domain/policy/describe';
import type { TargetState } from '@/lib/domain/policy/types';
import { languagesOf } from '@/lib/domain/policy/understand';
import type { CallStep } from '@/lib/domain/run/state';
import type { Queued } from '@/lib/queries/review/queue';
import type { Gate } from '@/lib/runtime/gate';
import { shorten, summarise } from '@/lib/views/review/summary';
import { readBlobsOf, SMALL_BLOB_BYTES } from './requests';

const SUMMARY_CHARS = 160;

/**
 * What each call does, on one line and as this person may see it: in its registration's words, or else its code, or else its
 * parameters. A call that is too large for a list, or was erased, has none.
 */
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
  return Promise.all(
    calls.map(async ({ run: { run_id, agent, context }, step }) => {
      const params = blobs.get<JsonObject>(step.params_digest);
      const tool = (await gate.authorities.policy(who.tenantId, step.config_version)).tools.get(step.tool);
      if (!params || !tool) return params && summarise(namedLeaves(params), SUMMARY_CHARS);
      const call = { context, tool: step.tool, params, run: { run_id, agent, calls: step.calls_before } };
      const { side_effects } = describeCall(tool, call, blobs.get<TargetState>(step.target_digest));
      const coded = Object.keys(languagesOf(tool.spec));
      const code = coded.flatMap((name) => sourceOf(params[name]) ?? []);
      const values = summarise(namedLeaves(omit(params, coded)), SUMMARY_CHARS);
      // A sentence with no value in it would be the same on every row.
      const isParticular = tool.spec.side_effects.some((sentence) => sentence.includes('{{'));
      const parts = isParticular ? [] : [...code, values].filter(Boolean);
      return shorten((parts.length > 0 ? parts : side_effects).join(' · '), SUMMARY_CHARS);
    }),
  );
}
