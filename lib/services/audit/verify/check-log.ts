import type { RunEvent } from '@/lib/domain/run/events';
import { runStream } from '@/lib/domain/run/state';
import { groupBy } from '@/lib/core/group-by';
import { BLOBS } from '@/lib/queries/audit/blobs';
import { BlobCheck } from './check-blobs';
import { checkChains, type Follower } from './check-chains';
import { checkRunTables } from './check-run-tables';
import { FoldedRun } from './folded-run';
import type { Verification } from './verification';

const RUN_PREFIX = runStream('');

/** Each event is read, hashed and parsed once: for its chain, for the blobs that it names, and for its run's rows. */
export function checkLog(check: Verification): Promise<void> {
  return checkChains(check, [new BlobCheck(check, check.pages(BLOBS)), foldRuns(check)]);
}

/** A run is kept only until its chain has ended and its rows have been compared. */
function foldRuns(check: Verification): Follower {
  const runs: FoldedRun[] = [];
  return {
    take(row, event) {
      if (!row.stream_id.startsWith(RUN_PREFIX)) return;
      if (row.seq === 1)
        runs.push(new FoldedRun(check, row.tenant_id, row.stream_id.slice(RUN_PREFIX.length)));
      runs.at(-1)?.take(row, event as RunEvent & { seq: number });
    },
    async settle(last) {
      const latest = runs.at(-1);
      const goesOn = last && latest?.tenant_id === last.tenant_id && latest.stream_id === last.stream_id;
      const ended = runs.splice(0, runs.length - (goesOn ? 1 : 0));
      for (const own of groupBy(ended, ({ tenant_id }) => tenant_id).values())
        await checkRunTables(check, own);
    },
  };
}
