import { isDuring } from '@/lib/domain/access';
import type { Staff } from '@/lib/domain/permissions';
import { isBorrowed, rightTo } from '@/lib/domain/run/right';
import { hasApproval, type HeldStep } from '@/lib/domain/run/state';
import type { Gate } from '@/lib/runtime/gate';
import { type CardDiscussion, digestsOfDiscussion, discussionOf } from '@/lib/views/review/discussion';
import { shownRight } from '@/lib/views/review/votes';
import type { Held } from './load-approval';
import { readBlobsOf, readRunSteps } from './requests';

/** A request's discussion, after that of the requests which it replaced, and who is there to decide it. */
export async function readDiscussion(gate: Gate, who: Staff, { run, step }: Held): Promise<CardDiscussion> {
  const { run_id } = run;
  const steps: HeldStep[] = [step];
  for (let { replaces } = step; replaces;) {
    const [earlier] = await readRunSteps(gate, who.tenantId, run_id, [replaces]);
    if (!hasApproval(earlier)) break;
    steps.unshift(earlier);
    replaces = earlier.replaces;
  }
  const spoken = steps.filter(({ approval }) => approval.comments ?? approval.questions);
  const [{ people }, blobs] = await Promise.all([
    gate.authorities.current(who.tenantId),
    readBlobsOf(
      gate,
      who,
      spoken.map((one) => ({ run_id, step: one })),
      ({ approval }) => digestsOfDiscussion(approval),
    ),
  ]);
  const all = spoken.map(({ approval }) => discussionOf(approval, blobs, people));
  const own = discussionOf(step.approval, blobs, people);

  const now = gate.clock.now();
  const isOpen = step.approval.status === 'pending';
  const able = [...people.values()].filter(
    (person) => isOpen && typeof rightTo(person, step.approval, now) !== 'string',
  );
  const away = able.filter((person) => person.away && isDuring(person.away, now));
  const reader = who.kind === 'person' ? who : undefined;
  const right = isOpen && reader && rightTo(reader, step.approval, now);
  return {
    ...own,
    comments: all.flatMap(({ comments }) => comments),
    questions: all.flatMap(({ questions }) => questions),
    reader: reader?.email,
    unseen: own.questions.some(({ delivered_at, replied_at }) => !delivered_at && !replied_at),
    borrowed: typeof right === 'object' && isBorrowed(right) ? shownRight(right) : undefined,
    all_away: away.length === able.length ? away.map(({ email }) => email) : [],
  };
}
