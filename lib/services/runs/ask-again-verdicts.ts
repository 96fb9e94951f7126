import { isJsonObject, type Json } from '@/lib/core/json';
import { RESERVED_TOOL_NAMES } from '@/lib/domain/config/built-in-names';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import { usableTool } from '@/lib/domain/policy/compile';
import { notAllowed } from '@/lib/domain/policy/evaluate';
import type { Refusal, Verdict } from '@/lib/domain/policy/types';
import type { Authority } from '@/lib/domain/run/authority';
import type { NoteBlob } from '@/lib/domain/run/blobs';
import type { CallStep, RecordStep, RunState } from '@/lib/domain/run/state';
import type { RunRef } from '@/lib/log/read';
import { readRunBlobs } from '@/lib/log/read-blobs';
import { readStateAt } from '@/lib/log/state-at';
import type { Gate } from '@/lib/runtime/gate';
import { judgeUnsent } from '@/lib/services/config/judge-unsent';
import { isNamed } from '@/lib/views/runs/conversation/weave';

export interface JudgedCall {
  /** As the gate knows it, without the name of a server that a client has put before it. */
  tool: string;
  params: Json;
  /** The gate's own tools, such as the one that waits, have none. */
  verdict?: Verdict;
  /** A real call would have its target read too, and could be blocked by what is found there. */
  target_unread?: true;
}

const denied = (refusal: Refusal): Verdict => ({ decision: 'deny', ...refusal, grounds: [], limits: [] });

/** Where the agent was working, by its first call after the turn, or else by its last before. */
async function cwdAt({ db }: Gate, ref: RunRef, seq: number): Promise<string | undefined> {
  const where = { tenant_id: ref.tenantId, run_id: ref.runId, kind: 'call' };
  const row =
    (await db.prisma.step.findFirst({ where: { ...where, seq: { gt: seq } }, orderBy: { seq: 'asc' } })) ??
    (await db.prisma.step.findFirst({ where, orderBy: { seq: 'desc' } }));
  const digest = row ? (JSON.parse(row.state) as CallStep).note_digest : undefined;
  return (await readRunBlobs(db, ref, [digest])).get<NoteBlob>(digest)?.cwd;
}

/** Judges a model's calls under the policy of `authority`, in the run as it stood at that turn. */
export async function judgeAt(gate: Gate, authority: Authority, ref: RunRef, turn: RecordStep) {
  const run = (await readStateAt(gate.db, ref, turn.seq))?.after.run as RunState;
  const { run_id, agent, context, untrusted } = run;
  const { policy } = authority;
  const cwd = await cwdAt(gate, ref, turn.seq);
  // The longest first, so that a tool's whole name wins over another that it ends with.
  const names = [...policy.tools.keys(), ...RESERVED_TOOL_NAMES].sort((a, b) => b.length - a.length);

  return async (asked: string, params: Json, place: number): Promise<JudgedCall> => {
    const name = names.find((each) => isNamed(asked, each)) ?? asked;
    const named = { tool: name, params };
    if (RESERVED_TOOL_NAMES.includes(name)) return named;
    const tool = usableTool(policy, context, name) ?? policy.tools.get(name);
    if (!tool) return { ...named, verdict: denied(notAllowed(name)) };
    if (!isJsonObject(params))
      return {
        ...named,
        verdict: denied({
          code: 'invalid_params',
          reason: 'The parameters are not a JSON object that the gate can read.',
        }),
      };
    const calls = run.calls + (run.earlier_calls ?? 0) + place;
    const { verdict, target_unread } = await judgeUnsent(gate, authority, tool, {
      ...{ context, tool: name, params, run: { run_id, agent, calls, untrusted } },
      cwd: runByAgent(tool.spec.executor.kind) ? cwd : undefined,
    });
    return { ...named, verdict, target_unread: target_unread || undefined };
  };
}
