import type { Policy } from '@/lib/domain/policy/compile';
import { type Holding, holdingOf, RUN_ITSELF } from '@/lib/domain/run/erasure/holdings';
import { copiesOf, type Losses, planRun, type RunContent, type RunPlan } from '@/lib/domain/run/erasure/plan';
import { fold } from '@/lib/domain/run/fold';
import { OPEN_STATUSES, type RunState, runStream, type RunView } from '@/lib/domain/run/state';
import { readEvents, readHead, type RunRef } from '@/lib/log/read';
import { type Indexes, indexesOf } from '@/lib/log/reindex';
import { blobFieldsIn } from '@/lib/proof/named-blobs';
import type { Gate } from '@/lib/runtime/gate';
import { readParts, type RunParts } from './parts';

const EVENTS_A_PAGE = 2_000;

/** What an erasure is to do in one run. */

export interface RunErasure extends Pick<RunPlan, 'kept'> {
  ref: RunRef;
  /** The run's salt when this was worked out. If that has changed, so has what is erased. */
  salt: string;
  /** Those that are not erased yet. */
  digests: string[];
  /** The parts that only those hold, and how many layouts the run had when that was worked out. */
  parts?: { unheld: string[]; layouts: number };
  /** It loses what a step asked, which an id made from that would give away. */
  losesRequest?: boolean;
  /** The blob that holds the secret in the run's step ids, if that is to go. */
  stepSalt?: string;
  indexes: Indexes;
  /** The calls whose charges go, each with the longest window that may count them. */
  windows: Map<string, number>;
  /** The gate has yet to send or settle something that would lose its content. */
  busy: boolean;
}

export interface Wanted {
  digests?: string[];
  losses?: Losses;
  /** The indexes of the run's other calls may have been damaged. */
  reindexAll?: boolean;
}

/** The run's own part first, then that of each fork and rollback that holds copies, at any remove. */
export async function surveyErasure(gate: Gate, ref: RunRef, wanted: Wanted): Promise<RunErasure[]> {
  const erasures: RunErasure[] = [];
  async function visit(own: RunRef, source?: Losses): Promise<void> {
    const content = await readContent(gate, own);
    const asked = source ? copiesOf(source, content) : new Map(wanted.losses);
    if (source && asked.size === 0) return;
    // A rollback's run holds a copy of the operation that it undoes, which goes along with its call.
    const [whole] = asked.values();
    if (content.run.rollback_of && whole) asked.set(RUN_ITSELF, whole);
    const named = source
      ? []
      : content.parts.holdersOf(wanted.digests ?? []).filter((digest) => !content.empty.has(digest));
    const plan = planRun(content, new Set(named), asked);
    erasures.push(await erasureIn(gate, own, content, plan, !source && wanted.reindexAll));
    const where = { tenant_id: own.tenantId, source_run_id: own.runId };
    for (const { run_id } of await gate.db.prisma.run.findMany({ where, select: { run_id: true } })) {
      await visit({ ...own, runId: run_id }, plan.losses);
    }
  }
  await visit(ref);
  return withStepSalts(gate, erasures);
}

async function readContent(gate: Gate, ref: RunRef) {
  const { db } = gate;
  const stream = { tenant_id: ref.tenantId, stream_id: runStream(ref.runId) };
  const { salt } = await db.prisma.stream.findUniqueOrThrow({ where: { tenant_id_stream_id: stream } });
  const { rows } = await db.pool.query<{ digest: string; erased: boolean }>(
    `SELECT digest, erased_seq IS NOT NULL AS erased FROM blobs
     WHERE tenant_id = $1 AND stream_id = $2 AND (erased_seq IS NOT NULL OR content = '{}')`,
    [stream.tenant_id, stream.stream_id],
  );
  const those = (erased: boolean) =>
    new Set(rows.filter((row) => row.erased === erased).map(({ digest }) => digest));
  // Every call with no parameters shares this blob, and it has nothing to erase.
  const empty = those(false);
  const view: RunView = { run: undefined, steps: new Map() };
  const holdings: Holding[] = [];
  for (let more = true; more;) {
    const events = await readEvents(db, ref, { afterSeq: view.run?.seq, limit: EVENTS_A_PAGE });
    for (const event of events) {
      fold(view, ref.runId, event);
      const fields = blobFieldsIn(event.payload).filter(
        ([field, digest]) => !empty.has(digest) && field !== 'step_salt_digest',
      );
      holdings.push(...fields.map(([field, digest]) => holdingOf(event, field, digest)));
    }
    more = events.length === EVENTS_A_PAGE;
  }
  const parts = await readParts(gate, ref);
  return { run: view.run as RunState, steps: view.steps, holdings, salt, empty, parts, erased: those(true) };
}

async function erasureIn(
  gate: Gate,
  ref: RunRef,
  {
    run,
    steps,
    holdings,
    salt,
    erased,
    parts,
  }: RunContent & { salt: string; erased: Set<string>; parts: RunParts },
  { digests, losses, kept }: RunPlan,
  reindexAll = false,
): Promise<RunErasure> {
  const touched = new Set(holdings.filter(({ digest }) => digests.has(digest)).map(({ holder }) => holder));
  const calls = [...steps.values()].filter((step) => step?.kind === 'call');
  const settled = calls.filter((step) => !OPEN_STATUSES.includes(step.status));
  const gone = new Set([...erased, ...digests]);
  const { policy } = await gate.authorities.current(ref.tenantId);
  const windows = new Map<string, number>();
  for (const step of settled.filter(({ step_id }) => losses.get(step_id)?.has('request'))) {
    const then = await gate.authorities.policy(ref.tenantId, step.config_version);
    windows.set(step.step_id, Math.max(longestWindowMs(policy, step.tool), longestWindowMs(then, step.tool)));
  }
  const where = { tenant_id: ref.tenantId, run_id: ref.runId, due_at: { not: null } };
  const due = await gate.db.prisma.step.findMany({ where, select: { step_id: true } });
  const stale = settled.filter(({ step_id }) => reindexAll || touched.has(step_id));
  return {
    ref,
    salt,
    digests: [...digests].filter((digest) => !erased.has(digest)),
    parts: {
      unheld: parts.unheldWithout(digests).filter((digest) => !erased.has(digest)),
      layouts: parts.count,
    },
    kept: kept.filter(({ digest }) => !erased.has(digest)),
    losesRequest: holdings.some(
      ({ holder, kind, digest }) => holder !== RUN_ITSELF && kind === 'request' && digests.has(digest),
    ),
    indexes: await indexesOf(gate, ref.tenantId, run, stale, gone),
    windows,
    busy: [...run.open, ...due].some(({ step_id }) => touched.has(step_id) || losses.has(step_id)),
  };
}

/** Of one tool's limits, or with none named of any tool's. */
export function longestWindowMs({ tools }: Policy, name?: string): number {
  const limits = [...tools].flatMap(([tool, { spec }]) => ((name ?? tool) === tool ? spec.limits : []));
  return limits.reduce(
    (longest, { window_minutes }) => Math.max(longest, Math.ceil(window_minutes * 60_000)),
    0,
  );
}

/** A step's id may be a hash of its request and of a secret. So that secret goes too, from every run that shares it. */
async function withStepSalts(gate: Gate, erasures: RunErasure[]): Promise<RunErasure[]> {
  const byRun = new Map(erasures.map((erasure) => [erasure.ref.runId, erasure]));
  const seen = new Set<string>();
  async function visit(ref: RunRef): Promise<void> {
    if (seen.has(ref.runId)) return;
    seen.add(ref.runId);
    const { run, salt } = await readHead(gate.db, ref);
    const digest = run?.step_salt_digest;
    if (!digest || !salt) return;
    const where = { tenant_id: ref.tenantId, stream_id: runStream(ref.runId), digest, erased_seq: null };
    const erasure: RunErasure = byRun.get(ref.runId) ?? {
      ref,
      salt,
      digests: [],
      kept: [],
      indexes: [],
      windows: new Map(),
      busy: false,
    };
    if (!erasure.digests.includes(digest) && (await gate.db.prisma.blob.count({ where })) > 0) {
      byRun.set(ref.runId, { ...erasure, stepSalt: digest, busy: erasure.busy || run.status === 'running' });
    }
    for (const runId of await kinOf(gate, ref.tenantId, run)) await visit({ ...ref, runId });
  }
  for (const { ref, losesRequest } of erasures) if (losesRequest) await visit(ref);
  return [...byRun.values()];
}

async function kinOf({ db }: Gate, tenant_id: string, { run_id, forked_from }: RunState): Promise<string[]> {
  const forks = await db.prisma.run.findMany({
    where: { tenant_id, source_run_id: run_id },
    select: { run_id: true },
  });
  return [...(forked_from ? [forked_from] : []), ...forks].map((run) => run.run_id);
}
