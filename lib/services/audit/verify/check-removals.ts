import { chunk } from 'es-toolkit';
import { isGateError } from '@/lib/core/errors';
import { remembered } from '@/lib/core/remembered';
import { ADMIN_STREAM, type AdminEvent } from '@/lib/domain/admin-events';
import { runStream } from '@/lib/domain/run/state';
import { names, parsed } from '@/lib/log/erasures';
import { parseSeal } from '@/lib/log/seals/read-seals';
import type { Span } from '@/lib/proof/merkle';
import { cutoffOf, isNotice, type RemovalNotice, unpackPositions } from '@/lib/proof/removal';
import { findRemoved, findUnbarred, readEmptied, readRetentionEvents } from '@/lib/queries/audit/removals';
import type { Verification } from './verification';

const PAGE = 200;
/** The gate goes by the database's clock, so whoever sets that ahead could have it remove runs early. */
const CLOCKS_APART_MS = 600_000;

/** What one tenant's stream says went by retention. Each notice is checked as it is read, and only a sound one counts. */
class Removals {
  /** No removed run had an event later than this. */
  until = 0;
  /** The notices that follow one another, each stretch's last by its first. */
  readonly stretches = new Map<number, number>();
  private stretch = 0;
  private readonly held = new Set<string>();
  private version = 0;
  private seq = 0;
  /** In order, and none touching the next, as far as `joined`. */
  private leaves: Span[] = [];
  private joined = 0;

  constructor(
    private readonly check: Verification,
    private readonly tenant_id: string,
  ) {}

  /** Reads on from where it stopped. Retention goes on meanwhile, so ask again before calling anything unaccounted for. */
  async catchUp(): Promise<this> {
    for (let more = true; more;) {
      const rows = await readRetentionEvents(this.check.db, this.tenant_id, this.seq, PAGE);
      for (const { seq, body } of rows) await this.take((this.seq = seq), body);
      more = rows.length === PAGE;
      if (!more || this.leaves.length > 2 * this.joined) this.join();
    }
    return this;
  }

  /** Whether notices list all of these leaves. */
  cover({ from, to }: Span): boolean {
    let [low, high] = [0, this.leaves.length];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if ((this.leaves[middle] as Span).from <= from) low = middle;
      else high = middle;
    }
    const span = this.leaves[low];
    return span !== undefined && span.from <= from && to <= span.to;
  }

  private join(): void {
    if (this.leaves.length === this.joined) return;
    const spans: Span[] = [];
    for (const span of this.leaves.sort((a, b) => a.from - b.from)) {
      const last = spans.at(-1);
      if (last && span.from <= last.to) last.to = Math.max(last.to, span.to);
      else spans.push(span);
    }
    this.leaves = spans;
    this.joined = spans.length;
  }

  private async take(seq: number, body: string): Promise<void> {
    const { tenant_id } = this;
    const event = { ...parsed<object>(body), tenant_id, seq } as Partial<AdminEvent> as AdminEvent;
    if (!event.payload) return;
    if (event.event_type === 'config_changed') this.version = event.payload.version;
    if (event.event_type === 'legal_hold_placed') this.held.add(event.payload.run_id);
    if (event.event_type === 'legal_hold_lifted') this.held.delete(event.payload.run_id);
    if (!isNotice(event)) return;
    if (this.stretches.get(this.stretch) !== seq - 1) this.stretch = seq;
    this.stretches.set(this.stretch, seq);
    const problem =
      (await this.check.erasures.problemIn(event)) ??
      this.contextProblem(event) ??
      (await this.account(event));
    if (problem)
      this.check.fault({ tenant_id, stream_id: ADMIN_STREAM }, `its notice of removal ${problem}`, seq);
  }

  private contextProblem({ ts, payload }: RemovalNotice): string | undefined {
    if (payload.config_version !== this.version) return 'rests on a configuration that was not in force';
    if (Date.parse(ts) > Date.now() + CLOCKS_APART_MS) return 'is dated in the future';
    const held = payload.run_ids.find((id) => this.held.has(id));
    return held && `names run "${held}", which was under a legal hold`;
  }

  private account(notice: RemovalNotice) {
    return notice.event_type === 'runs_removed'
      ? this.accountForRuns(notice)
      : this.accountForContent(notice);
  }

  private async accountForRuns(notice: RemovalNotice<'runs_removed'>): Promise<string | undefined> {
    const { tenant_id, seq, payload } = notice;
    const spans = unpackPositions(payload.leaves);
    const before = await this.sealBefore((spans.at(-1)?.to ?? 0) - 1);
    if (before && Date.parse(before.sealed_at) > cutoffOf(notice))
      return `takes a run that was not yet old enough, since it was logged after seal ${before.number}`;
    for (const span of spans) this.leaves.push(span);
    this.check.removedRuns += payload.run_ids.length;
    this.until = Math.max(this.until, Date.parse(payload.active_at));
    const [free] = await findUnbarred(this.check.db, tenant_id, payload.run_ids, seq);
    return free && `names run "${free.run_id}", which the removed_runs table does not list under it`;
  }

  private async accountForContent({
    tenant_id,
    seq,
    payload,
  }: RemovalNotice<'content_removed'>): Promise<undefined> {
    for (const { run_id, ended_at, blobs } of await readEmptied(
      this.check.db,
      tenant_id,
      payload.run_ids,
      seq,
    )) {
      const stream = { tenant_id, stream_id: runStream(run_id) };
      if (!ended_at || ended_at.getTime() > Date.parse(payload.active_at))
        this.check.fault(stream, 'its content was removed before it was old enough');
      else if (blobs > (payload.blobs[payload.run_ids.indexOf(run_id)] ?? 0))
        this.check.fault(
          stream,
          `more of its content is gone than event ${seq} of the tenant’s stream accounts for`,
        );
    }
  }

  /** The last seal without this leaf. One that cannot be read is a fault of the seals. */
  private async sealBefore(position: number) {
    const where = { tenant_id: this.tenant_id, size: { lte: position } };
    const row = await this.check.db.prisma.seal.findFirst({ where, orderBy: { size: 'desc' } });
    try {
      return row && parseSeal(row);
    } catch (error) {
      if (isGateError(error)) return undefined;
      throw error;
    }
  }
}

const readBy = remembered<Verification, Map<string, Removals>>(() => new Map());

export function removalsOf(check: Verification, tenant: string): Removals {
  const tenants = readBy(check);
  const removals = tenants.get(tenant) ?? new Removals(check, tenant);
  tenants.set(tenant, removals);
  return removals;
}

/** Whatever went by retention went under a notice that the gate signed, by the period in force, and under no legal hold. */
export async function checkRemovals(check: Verification): Promise<void> {
  for await (const tenant_id of check.tenants()) {
    // Before the notices, since a stretch may grow meanwhile.
    const skipped = await check.db.prisma.noticeStretch.findMany({ where: { tenant_id } });
    const { stretches } = await removalsOf(check, tenant_id).catchUp();
    const wrong = skipped.find(({ from_seq, to_seq }) => to_seq > (stretches.get(from_seq) ?? -Infinity));
    const problem =
      wrong && `the notice_stretches table hides events from ${wrong.from_seq} on that are not notices`;
    if (problem) check.fault({ tenant_id, stream_id: ADMIN_STREAM }, problem);
  }
}

/** A run that retention takes while it is being read looks damaged. Such a fault is withdrawn if a sound notice names the run. */
export async function excuseRemoved(check: Verification): Promise<void> {
  for (const doubted of chunk(check.faulty, PAGE)) {
    for (const stream of await findRemoved(check.db, doubted)) {
      const notice = await check.erasures.event(stream.tenant_id, stream.removed_seq);
      if (notice?.event_type === 'runs_removed' && names(notice, stream.stream_id)) check.withdraw(stream);
    }
  }
}

/** A long run loses its references a step before the content that they were drawn from. */
export async function wasEmptied(check: Verification, tenant_id: string, run_id: string): Promise<boolean> {
  const run = await check.db.prisma.run.findFirst({
    where: { tenant_id, run_id },
    select: { emptied_seq: true },
  });
  const notice = run?.emptied_seq ? await check.erasures.event(tenant_id, run.emptied_seq) : undefined;
  return notice?.event_type === 'content_removed' && names(notice, runStream(run_id));
}
