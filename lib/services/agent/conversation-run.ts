import { isJsonObject } from '@/lib/core/json';
import { CODING_CLIENTS } from '@/lib/core/vocabulary';
import { CLIENTS, type Conversation } from '@/lib/domain/coding/clients';
import { conversationRunId, MOST_RUNS, nthOf, stepIdOf } from '@/lib/domain/coding/ids';
import type { Agent } from '@/lib/domain/permissions';
import type { NoteBlob } from '@/lib/domain/run/blobs';
import type { RunState } from '@/lib/domain/run/state';
import { readRunBlobs } from '@/lib/log/read-blobs';
import { readRemoval } from '@/lib/log/removal/removed-runs';
import { readLastRunBetween, readRunThatAnnounced } from '@/lib/queries/agent/conversations';
import type { Gate } from '@/lib/runtime/gate';
import { transact } from '@/lib/runtime/transact';
import { runRef } from '@/lib/services/runs/access';
import { service } from '@/lib/services/service';

export function lastRunOf(gate: Gate, agent: Agent, conversation: Conversation) {
  const idOf = (nth: number) => conversationRunId(agent, conversation, nth);
  return readLastRunBetween(gate.db, agent, idOf(1), idOf(MOST_RUNS));
}

/**
 * The run that takes what a conversation does next. One that is resumed goes on in a child of its last run, and so
 * gets back none of its quotas. One that a person or a quota stopped stays in the run that refuses it.
 */
export async function runOf(gate: Gate, agent: Agent, conversation: Conversation): Promise<RunState> {
  const last = (await lastRunOf(gate, agent, conversation))?.run;
  if (last && last.status !== 'completed' && last.status !== 'idle') return last;
  const refOf = (nth: number) => runRef(agent, conversationRunId(agent, conversation, nth));
  let nth = last ? nthOf(last.run_id) + 1 : 1;
  // The ids of runs that retention has removed are not used again.
  while (await readRemoval(gate.db, refOf(nth))) nth += 1;
  const { draft } = await transact(gate, refOf(nth), {
    kind: 'start_run',
    agent,
    conversation: true,
    ...(last && continuing(last)),
  });
  return draft.run;
}

/** What a run takes over from the one that it continues. */
export const continuing = (last: RunState) => ({
  parent_run_id: last.run_id,
  root: { run_id: last.root_run_id ?? last.run_id, ends_by: last.ends_by },
  untrusted: last.untrusted,
  earlier_calls: last.calls + (last.earlier_calls ?? 0),
});

/** The conversation's run for an MCP request with this `_meta`, and what its hook said of the call. */
export const placeMcpCall = service(
  'agent',
  async (gate, agent, meta: unknown): Promise<{ runId: string; note?: NoteBlob } | undefined> => {
    if (!isJsonObject(meta)) return undefined;
    for (const client of CODING_CLIENTS) {
      const { use, session } = CLIENTS[client].meta;
      const [useId, session_id] = [meta[use], session && meta[session]];
      if (typeof useId !== 'string') continue;
      const use_id = stepIdOf(useId);
      const run =
        typeof session_id === 'string'
          ? await runOf(gate, agent, { client, session_id })
          : await readRunThatAnnounced(gate.db, agent, use_id);
      if (!run) continue;
      const digest = run.announced?.find((each) => each.use_id === use_id)?.note_digest;
      const blobs = await readRunBlobs(gate.db, runRef(agent, run.run_id), [digest]);
      return { runId: run.run_id, note: blobs.get<NoteBlob>(digest) };
    }
    return undefined;
  },
);
