import { GENESIS, linkProblem } from '@/lib/proof/chain';
import { EVENTS, type Link } from '@/lib/queries/audit/walks';
import type { Verification } from './verification';

/** What else is checked in the same reading of the events. */
export interface Follower {
  /** Hears of each sound event, with its body parsed. */
  take(row: Link, event: unknown): void;
  /** After each page. Every stream has ended, except that of `last`. */
  settle(last?: Link): Promise<void>;
}

/** Each event follows the one before it, and each chain ends at its stream's head. */
export async function checkChains(check: Verification, followers: Follower[] = []): Promise<void> {
  let last: Link | undefined;
  let broken = false;
  for await (const rows of check.pages(EVENTS)) {
    for (const row of rows) {
      const before = last?.stream_id === row.stream_id && last.tenant_id === row.tenant_id ? last : undefined;
      if (!before) {
        checkEnd(check, last);
        broken = false;
      }
      broken ||= !checkLink(check, before, row, followers);
      last = row;
    }
    check.checked.events += rows.length;
    for (const follower of followers) await follower.settle(last);
  }
  checkEnd(check, last);
  for (const follower of followers) await follower.settle();
}

function checkLink(check: Verification, before: Link | undefined, row: Link, followers: Follower[]): boolean {
  const previous = { seq: before?.seq ?? 0, head: before?.hash ?? GENESIS };
  let event: unknown;
  const problem = linkProblem(row, previous, row, (parsed) => (event = parsed)) ?? headProblem(row);
  if (problem) check.fault(row, problem, Math.min(row.seq, previous.seq + 1));
  else for (const follower of followers) follower.take(row, event);
  return !problem;
}

function headProblem({ seq, hash, head_seq, head }: Link): string | undefined {
  if (head_seq === null) return 'its stream is missing from the streams table';
  if (seq > head_seq) return `it lies beyond the stream’s head, which is event ${head_seq}`;
  return seq === head_seq && hash !== head ? 'its hash is not the stream’s head' : undefined;
}

function checkEnd(check: Verification, last: Link | undefined): void {
  if (!last || last.seq >= (last.head_seq ?? 0)) return;
  check.fault(last, `it is missing, though the stream’s head is event ${last.head_seq}`, last.seq + 1);
}
