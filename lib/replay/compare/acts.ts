import { sumOfCosts } from '@/lib/domain/models/cost';
import type { Json } from '@/lib/core/json';
import { sameValue } from '@/lib/core/values';
import { RecordedSteps } from '@/lib/replay/recorded-steps';
import type { Recording } from '@/lib/replay/recording';
import type { Act, Totals } from '@/lib/views/runs/comparison';
import { type CallEntry, type Entry, entryOf, type TurnEntry } from '@/lib/views/runs/conversation/entries';
import type { Part } from '@/lib/views/runs/conversation/parts';
import { Threads } from '@/lib/views/runs/conversation/threads';
import { weave } from '@/lib/views/runs/conversation/weave';

/** One run, as it is compared. */
export interface Side {
  acts: Act[];
  totals: Totals;
}

function textOf(part: Part): string {
  if ('text' in part) return part.text;
  return part.kind === 'other'
    ? `[${part.type}]`
    : `${part.tool ?? part.kind}: ${JSON.stringify(part.value)}`;
}

function actsOfTurn(turn: TurnEntry, isNewModel: boolean): Act[] {
  const { step_id, system, tools, heard, parts, error, unread, partial } = turn;
  const act = (kind: Act['kind'], content: Act['content']): Act => ({
    kind,
    name: '',
    step_id,
    content,
    partial,
  });
  const joined = (list: Part[]) => list.map(textOf).join('\n\n') || undefined;
  const [told, text] = [joined(heard), joined(parts.filter(({ kind }) => kind !== 'reasoning'))];
  const reasoning = joined(parts.filter(({ kind }) => kind === 'reasoning'));
  const setUp = { system: system?.now, tools: tools?.now, model: isNewModel ? turn.model : undefined };
  return [
    Object.values(setUp).some((value) => value !== undefined) && act('setup', setUp),
    (told ?? unread?.input) !== undefined && act('user', { text: told ?? unread?.input }),
    ((text ?? reasoning ?? error ?? unread?.output) !== undefined || partial) &&
      act('model', { text: text ?? unread?.output, reasoning, error }),
  ].filter((each) => typeof each === 'object');
}

/** A target may repeat the id that it was sent, which no two calls share. */
function resultOf({ result, operation_id }: CallEntry): Json | undefined {
  if (result === undefined || !operation_id) return result;
  return JSON.parse(JSON.stringify(result).replaceAll(operation_id, '[operation id]')) as Json;
}

function actsOf(entries: Entry[], isRead: (tool: string) => boolean): Act[] {
  const acts: Act[] = [];
  const calls = new Map<string, Act>();
  let model: string | undefined;
  for (const entry of entries) {
    const { step_id, partial } = entry;
    if (entry.kind === 'turn') {
      acts.push(...actsOfTurn(entry, entry.model !== model));
      model = entry.model;
    } else if (entry.kind === 'question') {
      const { question, status, answer } = entry;
      acts.push({
        kind: 'question',
        name: '',
        step_id,
        partial,
        content: { text: question, status, answer },
      });
    } else {
      const { tool, action, params, proposed = params, status, code, note, replaces } = entry;
      const outcome = { status, code, result: resultOf(entry) };
      const original = calls.get(replaces ?? '');
      const kind = (action ? action === 'read' : isRead(tool)) ? 'read' : 'write';
      const act = original ?? { kind, name: tool, step_id, content: { params: proposed, reason: note } };
      // A call that was edited, or asked for again, is one act with what came of it in the end.
      if (!sameValue(params, act.content.params)) act.content.edited = params;
      Object.assign(act, { partial: act.partial ?? partial, content: { ...act.content, ...outcome } });
      calls.set(step_id, act);
      if (!original) acts.push(act);
    }
  }
  return acts;
}

/** It pauses after each step, so that a server can let other work in. */
export function* sideOf(recording: Recording): Generator<void, Side> {
  const recorded = new RecordedSteps(recording);
  const { run } = recorded;
  const threads = new Threads();
  const entries: Entry[] = [];
  for (const step of recorded.all()) {
    const entry = entryOf(step, recorded, threads);
    if (entry) entries.push(entry);
    yield;
  }
  const output = recorded.value(run.output_digest);
  return sideFrom(entries, (tool) => recorded.isRead(tool), {
    ...{ run_id: run.run_id, agent: run.agent, status: run.status, goal: recorded.brief.goal, output },
    partial: (run.output_digest !== undefined && output === undefined) || undefined,
    duration_ms: Date.parse(run.ended_at ?? run.active_at) - Date.parse(run.started_at),
  });
}

type Ending = Omit<Totals, 'reads' | 'writes' | 'turns' | 'tokens'> & { output?: Json; partial?: true };

export function sideFrom(
  entries: Entry[],
  isRead: (tool: string) => boolean,
  { output, partial, ...run }: Ending,
): Side {
  const acts = actsOf(weave(entries), isRead);
  acts.push({ kind: 'end', name: '', partial, content: { status: run.status, output } });
  const count = (kind: Act['kind']) => acts.filter((act) => act.kind === kind).length;
  const turns = entries.filter((entry) => entry.kind === 'turn');
  const costs = turns.flatMap(({ cost }) => cost ?? []);
  const totals = {
    ...run,
    ...{ reads: count('read'), writes: count('write'), turns: turns.length },
    tokens: turns.reduce((sum, turn) => sum + (turn.input_tokens ?? 0) + (turn.output_tokens ?? 0), 0),
    cost: costs.length > 0 ? costs.reduce((sum, cost) => sumOfCosts(sum, cost)) : undefined,
    unpriced_turns: turns.length - costs.length || undefined,
  };
  return { acts, totals };
}
