import { messageOf } from '@/lib/core/errors';
import type { RunEvent } from '@/lib/domain/run/events';
import { fold } from '@/lib/domain/run/fold';
import { type Snapshot, snapshotOf } from '@/lib/domain/run/snapshot';
import { type HeldStep, hasApproval, runStream, type RunView } from '@/lib/domain/run/state';
import { decisionRows } from '@/lib/log/project';
import { walkStream } from '@/lib/log/seals/check-run';
import { type EventRow, GENESIS, type Head } from '@/lib/proof/chain';
import type { Row } from '@/lib/queries/audit/tables';
import { RunSignatures } from './check-signatures';
import type { Verification } from './verification';

/** What a run's events give, as far as they have been read. Each map is by the key of its table's rows. */
export class FoldedRun {
  readonly stream_id: string;
  readonly view: RunView = { run: undefined, steps: new Map() };
  readonly approvals = new Map<string, HeldStep>();
  readonly decisions = new Map<string, Row>();
  readonly snapshots = new Map<string, Snapshot>();
  readonly signatures: RunSignatures;
  head: Head = { seq: 0, head: GENESIS };

  constructor(
    private readonly check: Verification,
    readonly tenant_id: string,
    readonly run_id: string,
  ) {
    this.stream_id = runStream(run_id);
    this.signatures = new RunSignatures(check, { tenant_id, stream_id: this.stream_id, run_id });
  }

  /** `event` is the body of `row`, which is known to follow the one before it. */
  take({ seq, hash }: EventRow, event: RunEvent & { seq: number }): void {
    const { view } = this;
    this.head = { seq, head: hash };
    try {
      fold(view, this.run_id, event);
      this.signatures.take(event);
      const step = event.step_id === null ? undefined : view.steps.get(event.step_id);
      if (hasApproval(step)) this.approvals.set(step.approval.approval_id, step);
      for (const row of decisionRows(event)) this.decisions.set(`${row.approval_id} ${row.user_id}`, row);
      if (view.run?.snapshot_seq === seq) this.snapshots.set(String(seq), snapshotOf(view));
    } catch (error) {
      this.check.fault(this, `it cannot follow the events before it (${messageOf(error)})`, seq);
    }
  }

  /** Reads what has been appended since. */
  async catchUp(toSeq: number): Promise<void> {
    const fault = await walkStream(this.check.db, this, { from: this.head, toSeq, heads: [] }, (row, event) =>
      this.take(row, event as RunEvent & { seq: number }),
    );
    if (fault) this.check.fault(this, fault.problem, fault.seq);
  }
}
