import { Layouts } from '@/lib/domain/parts/layouts';
import type { RunEvent } from '@/lib/domain/run/events';
import { runStream } from '@/lib/domain/run/state';
import { bucketOf } from '@/lib/log/bucket';
import { readLayouts } from '@/lib/log/layouts';
import { blobFieldsIn } from '@/lib/proof/named-blobs';
import { blobsIn, type ContentRow, eventsIn, type RunRange } from '@/lib/queries/audit/content';
import type { Gate } from '@/lib/runtime/gate';
import { inTurns } from '@/lib/threads/in-turns';
import { Findings, placeOf } from '@/lib/views/audit/erasure/findings';
import type { Ends, Sought } from '@/lib/views/audit/erasure/sought';

/** What one run holds of the text. */
export interface RunHits {
  /** The blobs that hold it, each with the words around it. */
  blobs: Map<string, string>;
  /** The calls whose reference holds it. One can be made of several values, and so be in no blob. */
  steps: string[];
  findings: Findings;
}

const runOf = (streamId: string) => streamId.slice(runStream('').length);

/** Searches all that these runs hold. Their other tables are drawn from their events, blobs and references. */
export async function searchRuns(gate: Gate, range: RunRange, sought: Sought): Promise<Map<string, RunHits>> {
  const search = new RunSearch(gate, range, sought);
  await search.blobs();
  await search.events();
  await search.references();
  return search.hits;
}

class RunSearch {
  readonly hits = new Map<string, RunHits>();

  constructor(
    private readonly gate: Gate,
    private readonly range: RunRange,
    private readonly sought: Sought,
  ) {}

  async blobs(): Promise<void> {
    const { db } = this.gate;
    const { tenantId: tenant_id } = this.range;
    const ends = new Map<string, Ends>();
    const joined: ContentRow[] = [];
    const withParts = await this.streamsWithParts();
    for await (const page of blobsIn(db, this.range)) {
      for (const row of page.filter(({ bucket_bytes }) => bucket_bytes !== null)) {
        const content = await bucketOf(db).get({ ...row, tenant_id });
        if (content === undefined) this.unreadable(row);
        else await inTurns(this.inBlobs([{ ...row, content }], withParts, ends));
      }
      await inTurns(this.inBlobs(page, withParts, ends));
      joined.push(...page.filter(({ layout }) => layout !== null));
    }
    for (const stream_id of withParts) {
      const layouts = new Layouts(await readLayouts(db, { tenant_id, stream_id }));
      const requests = joined.filter((row) => row.stream_id === stream_id);
      await inTurns(this.inRequests(requests, layouts, ends));
    }
  }

  async events(): Promise<void> {
    const unplaced = new Map([...this.hits].map(([runId, { blobs }]) => [runId, new Map(blobs)]));
    for await (const page of eventsIn(this.gate.db, this.range)) await inTurns(this.inEvents(page, unplaced));
  }

  async references(): Promise<void> {
    const { tenantId, first, last } = this.range;
    const steps = await this.gate.db.prisma.step.findMany({
      where: { tenant_id: tenantId, run_id: { gte: first, lte: last }, reference: { not: null } },
      select: { run_id: true, step_id: true, reference: true },
    });
    await inTurns(this.inReferences(steps));
  }

  private async streamsWithParts(): Promise<Set<string>> {
    const { tenantId, first, last } = this.range;
    const rows = await this.gate.db.prisma.layout.findMany({
      where: { tenant_id: tenantId, stream_id: { gte: runStream(first), lte: runStream(last) }, number: 0 },
      select: { stream_id: true },
    });
    return new Set(rows.map(({ stream_id }) => stream_id));
  }

  private *inBlobs(rows: ContentRow[], withParts: Set<string>, ends: Map<string, Ends>): Generator<void> {
    for (const { stream_id, digest, content } of rows) {
      if (content === null) continue;
      const excerpt = yield* this.sought.inContent(content);
      if (excerpt) this.hitsIn(runOf(stream_id)).blobs.set(digest, excerpt);
      if (withParts.has(stream_id)) ends.set(digest, this.sought.endsOf(content));
    }
  }

  /** A long message is cut between words, so a name can lie across two parts. Each pair of parts is searched once. */
  private *inRequests(requests: ContentRow[], layouts: Layouts, ends: Map<string, Ends>): Generator<void> {
    const seams = new Map<string, string | undefined>();
    for (const request of requests.sort((a, b) => Number(a.layout) - Number(b.layout))) {
      const runId = runOf(request.stream_id);
      const parts = layouts.partsOf(request.layout as number);
      if (!parts) this.unreadable(request);
      let excerpt: string | undefined;
      for (const [at, part] of (parts ?? []).entries()) {
        const seam = `${parts?.[at - 1]}${part}`;
        if (!seams.has(seam)) {
          const [first, second] = [ends.get(parts?.[at - 1] ?? ''), ends.get(part)];
          seams.set(seam, first && second && this.sought.across(first, second));
          yield;
        }
        excerpt ??= this.hits.get(runId)?.blobs.get(part) ?? seams.get(seam);
      }
      if (excerpt) this.hitsIn(runId).blobs.set(request.digest, excerpt);
      yield;
    }
  }

  private *inEvents(
    rows: { stream_id: string; body: string }[],
    unplaced: Map<string, Map<string, string>>,
  ): Generator<void> {
    for (const { stream_id, body } of rows) {
      const run_id = runOf(stream_id);
      const blobs = unplaced.get(run_id);
      const excerpt = yield* this.sought.inRecord(body);
      if (!excerpt && !blobs?.size) continue;
      const event = JSON.parse(body) as RunEvent;
      const { findings } = this.hitsIn(run_id);
      const name = event.step_id ?? undefined;
      if (excerpt) findings.add({ run_id, place: 'event', name, excerpt, stays: 'append_only' });
      for (const [field, digest] of blobFieldsIn(event.payload)) {
        const around = blobs?.get(digest);
        if (around) findings.add({ run_id, ...placeOf(event, field), excerpt: around });
        blobs?.delete(digest);
      }
    }
  }

  private *inReferences(steps: { run_id: string; step_id: string; reference: string | null }[]) {
    for (const { run_id, step_id, reference } of steps) {
      const excerpt = this.sought.within(reference ?? '');
      yield;
      if (!excerpt) continue;
      const hits = this.hitsIn(run_id);
      hits.steps.push(step_id);
      hits.findings.add({ run_id, place: 'reference', name: step_id, excerpt });
    }
  }

  private unreadable({ stream_id, digest }: ContentRow): void {
    const run_id = runOf(stream_id);
    this.hitsIn(run_id).findings.add({ run_id, place: 'unreadable', name: digest, stays: 'unreadable' });
  }

  private hitsIn(runId: string): RunHits {
    const hits = this.hits.get(runId) ?? { blobs: new Map(), steps: [], findings: new Findings() };
    this.hits.set(runId, hits);
    return hits;
  }
}
