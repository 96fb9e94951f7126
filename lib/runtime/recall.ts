import { LRUCache } from 'lru-cache';
import type { Json, JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { readTogether } from '@/lib/db/read-together';
import type { Source, Told } from '@/lib/domain/flags/origins';
import { passagesOf, passagesOfConversation } from '@/lib/domain/flags/passages';
import type { PastCall } from '@/lib/domain/flags/types';
import { isLookupName } from '@/lib/domain/models/endpoints';
import { continuesStored } from '@/lib/domain/models/request';
import { parseResult } from '@/lib/domain/policy/read-result';
import type { Authority } from '@/lib/domain/run/authority';
import type { RunState, StepState } from '@/lib/domain/run/state';
import type { LogDatabase } from '@/lib/log/bucket';
import { type PastRow, readLatestSteps, readPastCalls } from '@/lib/log/past-calls';
import { readSteps } from '@/lib/log/read';
import { readBlobs } from '@/lib/log/read-blobs';

const KIB = 1024;
/** How much of the past, and of a run, one call is held against. */
const MOST = {
  paramsBytes: 32 * KIB,
  steps: 200,
  sourceBytes: 512 * KIB,
  /** Of its words. Its images are read past. */
  conversationBytes: 4096 * KIB,
  runBytes: 8192 * KIB,
};
/** What a passage is counted as beside its text, so that a great many short ones are not free. */
const PASSAGE_BYTES = 16;
const KEPT = { maxSize: 32_768 * KIB, ttl: 600_000 };

const FATES: Partial<Record<StepState['status'], PastCall['fate']>> = {
  pending: 'waiting',
  approved: 'ran',
  executing: 'ran',
  succeeded: 'ran',
  unknown: 'ran',
};

type Wanted = Omit<Source, 'passages' | 'asked'> & { params_digest?: string };

interface Read extends Pick<Source, 'passages' | 'asked'> {
  bytes: number;
  /** Of a request to a model: the provider holds its earlier turns. */
  continues: boolean;
}

/** What a step told its agent. A rejection's reason is a person's words. */
function wantedOf(run_id: string, step: StepState): Wanted[] {
  const of = (digest: string | undefined, is: Source['is'], more = {}) =>
    digest ? [{ holder: { run_id, step_id: step.step_id, digest }, is, ...more }] : [];
  if (step.kind === 'question') return of(step.answer_digest, 'words');
  if (step.kind === 'call') {
    if (step.status === 'rejected') return of(step.reason_digest, 'words');
    const isTold = step.status === 'succeeded' || step.untrusted;
    return isTold
      ? of(step.result_digest, 'result', { tool: step.tool, params_digest: step.params_digest })
      : [];
  }
  if (step.type === 'model') return of(step.input_digest, 'conversation');
  const isResult = ['read', 'call', 'question'].includes(step.type) && !isLookupName(step.name);
  return isResult
    ? of(step.output_digest, 'result', { tool: step.name, params_digest: step.input_digest })
    : [];
}

/**
 * What flags hold a call against. Blobs never change, so each is read and cut up once. An erasure raises the
 * authority version, which is in every key.
 */
export class Recall {
  private readonly params = new LRUCache<string, { digest: string; params?: JsonObject }>(KEPT);
  private readonly passages = new LRUCache<string, Read>(KEPT);

  constructor(private readonly db: LogDatabase) {}

  past(authority: Authority, tool: string, environment: string): Promise<PastCall[]> {
    const key = ['past', authority.tenantId, String(authority.version), tool, environment];
    return readTogether(this.db, key, () => this.readPast(authority, tool, environment));
  }

  async told(authority: Authority, run: RunState): Promise<Told> {
    const { tenantId, policy } = authority;
    const { run_id, brief_digest } = run;
    const steps =
      run.steps > 0 ? await readLatestSteps(this.db, { tenantId, runId: run_id }, MOST.steps) : [];
    const all = steps.flatMap((step) => wantedOf(run_id, step));
    const requests = all.filter(({ is }) => is === 'conversation');
    const latest = await this.read(authority, requests.slice(0, 1), LIMITS.modelRequestBytes);
    // The latest request to a model holds the earlier ones, unless it leaves them to the provider.
    const earlier = latest[0]?.continues ? requests.slice(1) : [];
    const briefs = new Set([brief_digest, ...(run.prompts ?? []).map((prompt) => prompt.brief_digest)]);
    const goal = [...briefs].flatMap((digest): Wanted[] =>
      digest ? [{ holder: { run_id, digest }, is: 'words' }] : [],
    );
    const others = [...goal, ...all.filter(({ is }) => is !== 'conversation'), ...earlier];
    const read = await this.read(authority, others, MOST.sourceBytes);
    const wanted = [...read.slice(0, goal.length), ...latest, ...read.slice(goal.length)];

    let bytes = 0;
    const sources = wanted.flatMap((each) =>
      each && each.bytes <= MOST.conversationBytes && (bytes += each.bytes) <= MOST.runBytes ? each : [],
    );
    const isAll = sources.length === wanted.length && run.steps <= MOST.steps && !run.parent_run_id;
    const opens = sources.some(({ is, continues }) => is === 'conversation' && !continues);
    const untrusted = policy.config.tools.filter((tool) => tool.untrusted).map(({ tool }) => tool);
    return {
      sources,
      whole: latest[0]?.continues ? isAll && opens : isAll || opens,
      // A client may put the name of its server before a tool's.
      isUntrusted: (name) => untrusted.some((tool) => name === tool || name.endsWith(`__${tool}`)),
    };
  }

  private async readPast(
    { tenantId, version }: Authority,
    tool: string,
    environment: string,
  ): Promise<PastCall[]> {
    const rows = await readPastCalls(this.db, tenantId, tool, environment);
    const keyOf = ({ run_id, step_id }: PastRow) => JSON.stringify([tenantId, version, run_id, step_id]);
    const known = new Map(rows.map((row) => [row, this.params.get(keyOf(row))]));
    const unread = rows.filter((row) => !known.get(row));
    const steps = unread.length > 0 ? await readSteps(this.db, tenantId, unread) : [];
    const refs = unread.map(({ run_id }, at) => ({
      run_id,
      digest: steps[at]?.kind === 'call' ? steps[at].params_digest : '',
    }));
    const blobs = (await readBlobs(this.db, tenantId, refs, MOST.paramsBytes)).withoutAltered();
    for (const [at, row] of unread.entries()) {
      const digest = refs[at]?.digest ?? '';
      const read = { digest, params: blobs.get<JsonObject>(digest) };
      known.set(row, read);
      this.params.set(keyOf(row), read, { size: 8 * (blobs.text(digest)?.length ?? 0) + 2 * KIB });
    }
    return rows.flatMap((row) => {
      const { digest = '', params } = known.get(row) ?? {};
      const { run_id, step_id, agent, status, created_at } = row;
      return params
        ? {
            run_id,
            step_id,
            digest,
            agent,
            params,
            atMs: created_at.getTime(),
            fate: FATES[status] ?? 'permitted',
          }
        : [];
    });
  }

  /** Each in its place, and `undefined` for one that is erased or too large. */
  private async read({ tenantId, version }: Authority, wanted: Wanted[], maxBytes: number) {
    const keyOf = ({ holder, is, params_digest }: Wanted) =>
      JSON.stringify([tenantId, version, holder.digest, is, params_digest]);
    const known = new Map(wanted.map((each) => [each, this.passages.get(keyOf(each))]));
    const unread = wanted.filter((each) => !known.get(each));
    const refs = unread.flatMap(({ holder, params_digest }) => [
      holder,
      { ...holder, digest: params_digest },
    ]);
    const blobs = (await readBlobs(this.db, tenantId, refs, maxBytes)).withoutAltered();
    for (const each of unread) {
      const text = blobs.text(each.holder.digest);
      if (text === undefined) continue;
      const content: Json = parseResult(text);
      const isRequest = each.is === 'conversation';
      const passages = isRequest ? passagesOfConversation(content) : passagesOf(content);
      const bytes =
        text.length <= MOST.conversationBytes
          ? text.length
          : passages.reduce((sum, passage) => sum + passage.text.length + PASSAGE_BYTES, 0);
      const asked = blobs.text(each.params_digest)?.toLowerCase();
      const read = { bytes, passages, asked, continues: isRequest && continuesStored(content) };
      if (bytes > MOST.conversationBytes) read.passages = [];
      known.set(each, read);
      this.passages.set(keyOf(each), read, { size: 4 * (read.passages.length > 0 ? bytes : 0) + KIB });
    }
    return wanted.map((each) => {
      const read = known.get(each);
      return read && { ...each, ...read };
    });
  }
}
