import { GateError } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { parseResult } from '@/lib/core/parse-json';
import type { Staff } from '@/lib/domain/permissions';
import type { TargetState } from '@/lib/domain/policy/types';
import { isParsed } from '@/lib/domain/policy/understand';
import type { RunEvent } from '@/lib/domain/run/events';
import type { CallStep, RunState, StepState } from '@/lib/domain/run/state';
import { type Blobs, readBlobs } from '@/lib/log/read-blobs';
import { blobFieldsIn } from '@/lib/proof/named-blobs';
import { runsOf } from '@/lib/queries/runs/runs';
import type { Gate } from '@/lib/runtime/gate';
import { type MaskedCall, maskFreeForm, maskOfCall, maskReference } from '@/lib/views/runs/masking/blobs';
import { needsToSee } from '@/lib/views/runs/masking/need-to-see';
import { Secrets } from '@/lib/views/runs/masking/values';
import { marksFor } from './marks';

/** What content belongs to: a step, or with none the run itself. `events` adds the blobs that only they name. */
export interface Owner {
  run_id: string;
  step?: StepState;
  events?: Pick<RunEvent, 'payload'>[];
}

/** The content of some runs and steps, as one reader may see it. */
export class Masks {
  constructor(
    private readonly masks = new Map<string, (value: unknown) => unknown>(),
    private readonly calls = new Map<StepState, MaskedCall>(),
  ) {}

  /** Whether this step, one of the owners', is a call with fields that the reader may not see. */
  hides(step: StepState): boolean {
    return this.calls.has(step);
  }

  /** A blob's JSON text. It keeps the shape of its kind, or is one masked string. */
  text(digest: string, text: string): string {
    const mask = this.masks.get(digest);
    return mask ? JSON.stringify(mask(parseResult(text))) : text;
  }

  over(blobs: Blobs): Blobs {
    if (this.masks.size === 0) return blobs;
    const masked = (digest?: string) => {
      const text = blobs.text(digest);
      return digest === undefined || text === undefined ? undefined : this.text(digest, text);
    };
    return Object.create(blobs, { text: { value: masked } }) as Blobs;
  }

  reference(step: StepState, reference: string): string {
    const call = this.calls.get(step);
    return call ? maskReference(reference, call) : reference;
  }
}

export async function masksFor(gate: Gate, who: Staff, owners: Owner[]): Promise<Masks> {
  const marks = await marksFor(gate, who);
  if (marks.none) return new Masks();
  const runs = await runsOf(gate.db, who.tenantId, owners);
  const masks = new Map<string, (value: unknown) => unknown>();
  const calls = new Map<StepState, MaskedCall>();
  const hidden: (Owner & { step: CallStep; call: MaskedCall })[] = [];

  for (const owner of owners) {
    const { step, events = [] } = owner;
    const run = runs.get(owner.run_id);
    const call = step?.kind === 'call' ? step : undefined;
    const fields = call ? marks.fieldsOf(call) : [];
    if (!run || (fields.length === 0 && !marks.covers(run))) continue;
    const tool =
      call && (await gate.authorities.policy(who.tenantId, call.config_version)).tools.get(call.tool)?.spec;
    if (step && needsToSee(who, step, gate.clock.now(), tool?.approval_policy.groups)) continue;

    const own = blobFieldsIn([step, events.map(({ payload }) => payload)]);
    const freeForm = call
      ? own.filter(([field]) => ['note_digest', 'brief_digest', 'reply_digest'].includes(field))
      : own;
    for (const [field, digest] of [...blobFieldsIn(run), ...freeForm]) {
      if (!masks.has(digest)) masks.set(digest, (value) => maskFreeForm(field, value));
    }
    if (!call || fields.length === 0) continue;
    const masked: MaskedCall = { secrets: new Secrets(fields), tool, parsed: tool && isParsed(tool) };
    hidden.push({ ...owner, step: call, call: masked });
    calls.set(call, masked);
    for (const [field, digest] of own) masks.set(digest, (value) => maskOfCall(field, value, masked));
  }

  const refs = hidden.flatMap(({ run_id, step }) =>
    [step.params_digest, step.target_digest].map((digest) => ({ run_id, digest })),
  );
  const blobs = await readBlobs(gate.db, who.tenantId, refs);
  for (const { step, call } of hidden) {
    const target = blobs.get<TargetState>(step.target_digest);
    call.params = blobs.get<JsonObject>(step.params_digest);
    call.current = target?.state === 'unreadable' ? undefined : target?.current;
    call.secrets.learn(call.params).learn(call.current);
  }
  return new Masks(masks, calls);
}

/** Every service that shows blobs to staff passes them through here, with the steps that they were read for. */
export async function maskBlobs(gate: Gate, who: Staff, owners: Owner[], blobs: Blobs): Promise<Blobs> {
  return (await masksFor(gate, who, owners)).over(blobs);
}

/** Whether this reader may have every original of the run as it is stored. */
export async function seesWholeRun(gate: Gate, who: Staff, run: RunState): Promise<boolean> {
  const marks = await marksFor(gate, who);
  if (marks.none) return true;
  if (marks.covers(run)) return false;
  // A call of a tool that the context lacks is blocked, and its parameters are stored all the same.
  const marked = marks.tools().map(({ tool, until }) => ({ tool, created_at: { lt: until } }));
  const where = { tenant_id: who.tenantId, run_id: run.run_id, OR: marked };
  return (await gate.db.prisma.step.findFirst({ where, select: { seq: true } })) === null;
}

/** For what cannot be masked, since its hashes must hold or its content is used: a bundle, a fork. */
export async function authoriseWholeRun(gate: Gate, who: Staff, run: RunState): Promise<void> {
  if (await seesWholeRun(gate, who, run)) return;
  throw new GateError('forbidden', 'This run may hold sensitive fields, so this needs the auditor role.', {
    roles: ['auditor'],
  });
}
