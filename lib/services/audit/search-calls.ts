import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import type { JsonObject } from '@/lib/core/json';
import { parseInput } from '@/lib/core/parse-input';
import { id, type List, Page } from '@/lib/core/wire';
import type { Staff } from '@/lib/domain/permissions';
import type { CallStep } from '@/lib/domain/run/state';
import { readStep } from '@/lib/log/read';
import { type Blobs, readBlobs } from '@/lib/log/read-blobs';
import { readReferences, supportedReference } from '@/lib/log/references';
import { type CallRow, findCalls } from '@/lib/queries/audit/calls';
import { runsOf } from '@/lib/queries/runs/runs';
import type { Gate } from '@/lib/runtime/gate';
import { summaryOf } from '@/lib/services/review/summaries';
import { masksFor } from '@/lib/services/runs/masks';
import { service } from '@/lib/services/service';
import { type AuditCall, verdictOf } from '@/lib/views/audit/calls';
import { AuditFilter, moment, searchOf } from './call-filter';

export type AuditChoices = Record<'agent' | 'tool' | 'person', string[]>;

/** What the filters suggest: today's names. Earlier ones can be typed. */
export const listChoices = service('audit', async (gate, who): Promise<AuditChoices> => {
  const { keys, policy, people } = await gate.authorities.current(who.tenantId);
  const sorted = (names: string[]) => [...new Set(names)].sort();
  return {
    agent: sorted([...keys.values()].map(({ agent }) => agent)),
    tool: sorted([...policy.tools.keys()]),
    person: sorted(
      [...people.values()].filter(({ roles }) => roles.includes('approver')).map(({ email }) => email),
    ),
  };
});

export const SearchCalls = AuditFilter.extend(Page.shape);

const Cursor = z.tuple([moment, id, id]);

/** A spreadsheet's cell holds 32,767 characters. */
const PARAMS_BYTES = 32_000;

export const searchCalls = service('audit', async (gate, who, input: unknown): Promise<List<AuditCall>> => {
  return readCalls(gate, who, parseInput(SearchCalls, input));
});

/** The same calls for the console, where each also says what it does. */
export const browseCalls = service('audit', async (gate, who, input: unknown): Promise<List<AuditCall>> => {
  return readCalls(gate, who, parseInput(SearchCalls, input), { summarised: true });
});

/** Newest first. */
export async function readCalls(
  gate: Gate,
  who: Staff,
  { cursor, limit, ...filter }: z.output<typeof SearchCalls>,
  { summarised = false } = {},
): Promise<List<AuditCall>> {
  const search = await searchOf(gate, who, filter);
  const rows = await findCalls(gate.db, search, limit + 1, readCursor(Cursor, cursor));
  const page = pageOf(rows, limit, (row) => [row.created_at, row.run_id, row.step_id]);
  return {
    ...page,
    items: await present(gate, who, page.items, summarised),
    incomplete: search.sought?.incomplete,
  };
}

async function present(gate: Gate, who: Staff, rows: CallRow[], summarised: boolean): Promise<AuditCall[]> {
  const calls = rows.map((row) => ({ ...row, step: JSON.parse(row.state) as CallStep }));
  const refs = calls.flatMap(({ run_id, step }) =>
    [step.params_digest, ...(summarised ? [step.target_digest] : [])].map((digest) => ({ run_id, digest })),
  );
  const [runs, stored, masks] = await Promise.all([
    runsOf(gate.db, who.tenantId, calls),
    readBlobs(gate.db, who.tenantId, refs, PARAMS_BYTES),
    masksFor(gate, who, calls),
  ]);
  const blobs = masks.over(stored.withoutAltered());
  const inRuns = calls.map((call) => {
    const run = runs.get(call.run_id);
    if (!run) throw new Error(`run ${call.run_id} has steps, and no stream`);
    return { ...call, run };
  });
  const references = await readReferences(gate, who.tenantId, inRuns);
  const summaries = summarised
    ? await Promise.all(inRuns.map((call) => summaryOf(gate, who.tenantId, call, blobs)))
    : [];
  return inRuns.map(({ run, reference: indexed, step }, at): AuditCall => {
    const { run_id, agent, context, environment } = run;
    const reference = supportedReference(references.get(step), indexed);
    const { step_id, tool, risk_level, status, code, approval } = step;
    const { replaces, exempt_until, would_require, config_version, action_hash } = step;
    return {
      at: step.created_at,
      run_id,
      step_id,
      agent,
      context,
      environment,
      tool,
      risk_level,
      verdict: verdictOf(step),
      status,
      code,
      reference: reference && masks.reference(step, reference),
      decisions: approval?.votes.map(({ kind, email, at }) => ({ kind, by: email, at })) ?? [],
      params: blobs.get<JsonObject>(step.params_digest),
      params_omitted: omissionOf(stored, step.params_digest),
      summary: summaries[at],
      masked: masks.hides(step) || undefined,
      replaces,
      exempt_until,
      would_require,
      config_version,
      action_hash,
      approval_id: approval?.approval_id,
      operation_id: step.dispatch?.operation_id,
    };
  });
}

function omissionOf(blobs: Blobs, digest: string): AuditCall['params_omitted'] {
  if (blobs.erased(digest)) return 'erased';
  if (blobs.altered(digest) || blobs.bytes(digest) === undefined) return 'damaged';
  return blobs.text(digest) === undefined ? 'too_large' : undefined;
}

/** The same call, with the parameters that were too large for a list. */
export async function withWholeParams(gate: Gate, who: Staff, call: AuditCall): Promise<AuditCall> {
  if (call.params_omitted !== 'too_large') return call;
  const { run_id, step_id } = call;
  const step = (await readStep(gate.db, { tenantId: who.tenantId, runId: run_id }, step_id)) as CallStep;
  const stored = await readBlobs(gate.db, who.tenantId, [{ run_id, digest: step.params_digest }]);
  const blobs = (await masksFor(gate, who, [{ run_id, step }])).over(stored.withoutAltered());
  return {
    ...call,
    params: blobs.get<JsonObject>(step.params_digest),
    params_omitted: omissionOf(stored, step.params_digest),
  };
}
