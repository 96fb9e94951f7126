import { GateError } from '@/lib/core/errors';
import type { Findings } from '@/lib/domain/flags/types';
import type { GrantUse } from '@/lib/domain/run/events';
import type { CallStep } from '@/lib/domain/run/state';
import { readEvents, readStep, type RunRef, type StoredEvent } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import { blobsNamedIn } from '@/lib/proof/named-blobs';
import type { Gate } from '@/lib/runtime/gate';
import { checkOneRun, faultInWords } from '@/lib/services/audit/verify/check-one-run';
import { showFlags } from '@/lib/services/review/flags';
import { authoriseRun, stepId } from '@/lib/services/runs/access';
import { masksFor } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import { accountOf } from '@/lib/views/audit/account';
import type { Account } from '@/lib/views/audit/explanation';
import type { ShownFlag } from '@/lib/views/review/flags';
import { type Background, readBackground } from './call-background';

/** Each of the earlier steps has a page of its own, which goes further back. */
const EARLIER_STEPS = 20;

export interface Explanation extends Account, Background {
  /** Set if sensitive fields were masked for this reader. */
  masked?: true;
  /** The digests of this call's content that were erased. */
  erased: string[];
  flags: ShownFlag[];
  /** The grant that let it run. */
  grant?: GrantUse;
  /** What is wrong with the run's record. With it, nothing here is vouched for, and altered content is left out. */
  fault?: string;
  events: Pick<StoredEvent, 'seq' | 'event_type' | 'ts' | 'hash'>[];
}

interface Read {
  run_id: string;
  step: CallStep;
  events: StoredEvent[];
}

async function readCall(gate: Gate, ref: RunRef, named: string): Promise<Read> {
  const step = await readStep(gate.db, ref, named);
  if (step?.kind !== 'call') throw new GateError('step_not_found', 'This run has no such call.');
  const span = { afterSeq: step.seq - 1, toSeq: step.last_seq, limit: step.last_seq - step.seq + 1 };
  return { run_id: ref.runId, step, events: await readEvents(gate.db, ref, { ...span, stepId: named }) };
}

/** Why a call was allowed or refused, from the record and the configuration of its time. */
export const explainCall = service(
  'audit',
  async (gate, who, runId: unknown, named: unknown): Promise<Explanation> => {
    const { ref, run } = await authoriseRun(gate, who, runId);
    const call = await readCall(gate, ref, stepId(named));
    const earlier: Read[] = [];
    for (
      let { replaces } = call.step;
      replaces && earlier.length < EARLIER_STEPS;
      replaces = earlier[0]?.step.replaces
    ) {
      earlier.unshift(await readCall(gate, ref, replaces));
    }

    const own = blobsNamedIn(call.events);
    const edits = earlier.flatMap(({ step }) => [
      step.changes_digest,
      step.approval?.votes.at(-1)?.reason_digest,
    ]);
    const [stored, masks, policy, { fault }] = await Promise.all([
      readRunBlobs(gate.db, ref, [run.brief_digest, ...own, ...edits]),
      masksFor(gate, who, [...earlier, call]),
      gate.authorities.policy(who.tenantId, call.step.config_version),
      checkOneRun(gate, ref),
    ]);
    // It may have been altered for just long enough to be read.
    const altered = [run.brief_digest, ...own, ...edits].find((digest) => stored.altered(digest));
    const blobs = masks.over(stored.withoutAltered());
    const account = accountOf(
      run,
      policy.config,
      { ...call, blobs },
      earlier.map((one) => ({ ...one, blobs })),
    );
    const found = {
      flags: blobs.get<Findings>(call.step.flags_digest)?.flags,
      params: account.request.params,
    };
    const [flags = []] = await showFlags(gate, who, [found]);
    return {
      ...account,
      flags,
      grant: call.step.grant,
      ...(await readBackground(gate, who, { run, step: call.step }, account, masks)),
      masked: masks.hides(call.step) || undefined,
      erased: [...new Set(own)].filter((digest) => stored.erased(digest)),
      fault: fault ? faultInWords(fault) : altered && `blob ${altered} does not match its digest`,
      events: call.events.map(({ seq, event_type, ts, hash }) => ({ seq, event_type, ts, hash })),
    };
  },
);
