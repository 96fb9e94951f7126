import { groupBy } from '@/lib/core/group-by';
import type { Evidence, Told, Vote, Write } from './evidence';
import { type LoggedCall, loggedCalls } from './logged-calls';
import type { PlannedCall } from './plan-calls';

/** All that the target, the clients and the log know of one business key. */
export interface Case {
  call: PlannedCall;
  writes: Write[];
  effects: Write[];
  told: Told[];
  votes: Vote[];
  /** By step. There is one, unless identical MCP writes were not merged. */
  logged: Map<string, LoggedCall>;
}

function byKey<Item extends { key: string }>(items: Item[]): (key: string) => Item[] {
  const groups = groupBy(items, ({ key }) => key);
  return (key) => groups.get(key) ?? [];
}

export function casesOf(evidence: Evidence): Case[] {
  const [writes, told, votes] = [byKey(evidence.writes), byKey(evidence.told), byKey(evidence.votes)];
  const runs = new Map([...evidence.events].map(([run, events]) => [run, [...loggedCalls(events)]]));
  return evidence.calls.map((call) => {
    const logged = new Map(runs.get(call.run)?.filter(([step]) => call.mcp || step === call.key));
    // A row's key is its call's step, which is dispatched under one operation id or none.
    const own = writes(call.key).map((write) => ({
      operationId: logged.get(call.key)?.operationId ?? 'a statement',
      ...write,
    }));
    const effects = own.filter(({ effect }) => effect);
    return { call, writes: own, effects, told: told(call.key), votes: votes(call.key), logged };
  });
}
