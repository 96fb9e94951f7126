import type { Transaction } from '@/lib/db/database';
import type { AdminEvent, Review } from '@/lib/domain/admin-events';
import type { Setup } from '@/lib/domain/config/change/edits';
import { describeWidening } from '@/lib/domain/config/change/widenings';
import { actorOf, type Staff } from '@/lib/domain/permissions';
import type { TenantChange } from '@/lib/log/change-tenant';
import { type ConfigSource, storeConfig, type StoredConfig } from '@/lib/log/config-versions';
import type { Gate } from '@/lib/runtime/gate';
import { dropOutdatedConnections } from '@/lib/services/config/connections/drop';
import { endLapsedApps } from '@/lib/services/people/apps/end-lapsed';
import { revokeOrphanedKeys } from '@/lib/services/people/revoke-key';
import { followConfig } from '@/lib/services/watch/channels/configured';
import type { Assessment } from './assess';
import { holdChange } from './hold-change';

export interface Submitted {
  status: 'applied' | 'waiting' | 'unchanged' | 'preview';
  /** The version in force afterwards. */
  version: number;
  change_id?: string;
}

export interface Submission {
  gate: Gate;
  who: Staff;
  current: StoredConfig;
  draft: Setup;
  assessment: Assessment;
  source: ConfigSource;
  reason?: string;
  now: Date;
}

/** Inside `changeTenant`: stores the draft as the next version, or, if it needs another's word, as a change that waits. */
export async function submit(tx: Transaction, submission: Submission): Promise<TenantChange<Submitted>> {
  const { who, current, assessment, source, reason, now } = submission;
  const { changes, waits_for, diff } = assessment;
  if (changes.length === 0) return { events: [], value: { status: 'unchanged', version: current.version } };
  if (!waits_for || who.kind === 'operator') {
    const events = await storeDraft(tx, submission, waits_for && { by: 'operator' });
    return { events, value: { status: 'applied', version: current.version + 1 } };
  }

  const { events, value } = await holdChange(tx, now, who, { diff, changes, waits_for, source, reason });
  return { events, value: { status: 'waiting', version: current.version, change_id: value.change_id } };
}

export async function storeDraft(
  tx: Transaction,
  submission: Submission,
  review?: Omit<Review, 'widens'>,
): Promise<AdminEvent[]> {
  const { gate, who, current, draft, assessment, source, now } = submission;
  const widens = [
    ...assessment.widenings.map(describeWidening),
    ...assessment.programs.map((name) => `${name} starts a program`),
  ];
  const revoked = [
    ...(await revokeOrphanedKeys(tx, now, current.config, draft.config)),
    ...(await endLapsedApps(tx, now, draft.config.tenant, draft)),
    ...(await dropOutdatedConnections(tx, draft.config)),
  ];
  const stored = await storeConfig(
    tx,
    { ...draft, version: current.version + 1 },
    {
      source,
      actor: actorOf(who),
      now,
      changes: assessment.changes,
      review: review && { ...review, widens },
    },
  );
  return [...revoked, ...(await followConfig(gate, tx, now, current.config, draft.config)), stored];
}
