import { sha256 } from '@/lib/core/hash';
import { effectOf } from '@/lib/domain/effects/sentences';
import { judgeTarget } from '@/lib/domain/policy/target';
import type { TargetState } from '@/lib/domain/policy/types';
import type { Parsed } from '@/lib/domain/policy/understand';
import { type Authority, autonomyKey } from '@/lib/domain/run/authority';
import type { VerdictBlob } from '@/lib/domain/run/blobs';
import type { VerdictFacts } from '@/lib/domain/run/events';
import type { Facts } from '@/lib/domain/run/facts';
import { agentOf, CLAIMANT_KEY, type Moment, nextOf, personOf } from './recorded-command';
import { factsOf } from './recording';

const NOT_READ: TargetState = { state: 'unreadable', reason: 'The recording holds no read of this target.' };
const NOT_PARSED: Parsed = [{ param: '', language: 'shell', effects: [effectOf('unparsable', [0, 0])] }];

/** Answers `decide` from what the events at `moment` say was known then, and from nothing else. */
export function recordedFacts(moment: Moment): Facts {
  const { archive } = moment;
  const [first] = moment.events;
  const call = nextOf(moment, 'tool_call');
  const given = nextOf(moment, 'grant_given');
  const recorded = moment.events.flatMap((event) => factsOf(event) ?? []);
  const [facts] = recorded;
  const step = moment.view.steps.get(first.step_id ?? '');
  const subject = call?.payload ?? (step?.kind === 'call' ? step : undefined);
  const named = [
    subject?.params_digest,
    subject?.note_digest,
    subject?.target_version,
    given?.payload.scope_digest,
  ].flatMap((digest) => digest ?? []);
  const ids: Record<string, string | null | undefined> = {
    apr: call?.payload.approval_id,
    edit: call?.step_id,
    again: call?.step_id,
    ls: (call?.payload.dispatch ?? nextOf(moment, 'call_dispatched')?.payload)?.lease_id,
  };
  return {
    now: Date.parse(first.ts),
    authority: authorityOf(moment, recorded),
    newId: (prefix) => ids[prefix] ?? `${prefix}_replayed`,
    blobOf: (content) => ({ digest: archive.digestOf(content, named) ?? sha256(content), salt: '', content }),
    draw: () => facts?.draw ?? 1,
    step: (stepId) => moment.view.steps.get(stepId),
    blob: (digest) => archive.blob(digest),
    usage(charges) {
      const limits = facts?.verdict_digest ? archive.blob<VerdictBlob>(facts.verdict_digest).limits : [];
      return charges.map((_, index) => limits[index]?.used ?? 0);
    },
    text: (digest) => JSON.stringify(archive.blob(digest)),
    // A sample is recorded whole, and decides nothing about the call.
    read: (reads) => reads.map(() => ({ status: 'failed' })),
    escape: () => recorded.at(-1)?.escape,
    parse: () => (facts?.parsed_digest ? archive.blob<Parsed>(facts.parsed_digest) : NOT_PARSED),
    examine: () => {
      const digest = call?.payload.facts.flags_digest;
      return digest ? archive.blob(digest) : { flags: [], origins: [] };
    },
    grant: () => recorded.at(-1)?.grant,
    scopeOf: () => given && archive.blob(given.payload.scope_digest),
    waiting: () => facts?.waiting ?? 0,
    lockHolder: () => recorded.at(-1)?.lock_holder,
    target(tool, judged, _read, { undone }) {
      if (undone) return facts?.undone_target_digest ? archive.blob(facts.undone_target_digest) : NOT_READ;
      if (subject?.target_version) archive.blob(subject.target_version);
      const read = facts?.target_digest ? archive.blob<TargetState>(facts.target_digest) : NOT_READ;
      if (read.state !== 'present') return read;
      return judgeTarget(tool, judged, { status: 'succeeded', resultJson: JSON.stringify(read.current) });
    },
    unknownTwin: () => facts?.twin,
    sharedWrite: () => facts?.shared_write,
    latestTwin: () => undefined,
    family: () => facts?.family ?? { calls: 0, tokens: 0, turns: 0 },
    implicitRun: () => undefined,
  };
}

function authorityOf(moment: Moment, recorded: VerdictFacts[]): Authority {
  const { tenantId, view, events, archive } = moment;
  const [first] = events;
  const [facts] = recorded;
  const known = view.steps.get(first.step_id ?? '');
  const call = first.event_type === 'tool_call' ? first.payload : known?.kind === 'call' ? known : undefined;
  const revoked = nextOf(moment, 'call_blocked')?.payload.code === 'key_revoked';
  const key = call && !revoked ? { ...agentOf(moment, call.key_id), ownerId: facts?.key_owner } : undefined;
  const people = [
    ...recorded.flatMap((each) => each.approvers ?? []),
    ...('person' in first.payload ? [first.payload.person] : []),
  ];
  const configVersion = facts?.config_version ?? 0;
  return {
    tenantId,
    version: 0,
    configVersion,
    stops: recorded.flatMap(({ stop }) => stop ?? []),
    policy: archive.policy(configVersion),
    keys: new Map([agentOf(moment, CLAIMANT_KEY), ...(key ? [key] : [])].map((each) => [each.keyId, each])),
    people: new Map(people.flatMap((ref) => (ref ? [[ref.user_id, personOf(tenantId, ref)]] : []))),
    autonomy: new Map(
      facts?.autonomy &&
        view.run &&
        call && [[autonomyKey(view.run, call.tool), { level: facts.autonomy, sorts: facts.autonomy_sorts }]],
    ),
  };
}
