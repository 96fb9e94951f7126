import { sameValue } from '@/lib/core/values';
import type { CallEntry, Entry, TurnEntry } from './entries';

/** The calls that a model asked for, while they are still awaited. The newest is last. */
const CALLS_AWAITED = 500;

interface Asked {
  id?: string;
  call: CallEntry;
  gated?: true;
}

/** A client may put the name of its server before a tool's. */
export const isNamed = (asked: string, tool: string) =>
  asked === tool || asked.endsWith(`__${tool}`) || asked.endsWith(`.${tool}`);

/** The model's call that came to the gate as `entry`. A hook's step has the id that the model gave. */
function askedFor(entry: CallEntry, awaited: Asked[]): Asked | undefined {
  const open = awaited.filter(({ gated, call }) => !gated && call.result === undefined);
  const named = open.filter(({ call }) => isNamed(call.tool, entry.tool));
  return (
    open.find(({ id }) => id === entry.step_id) ??
    named.findLast(({ call }) => sameValue(call.params, entry.proposed ?? entry.params)) ??
    named[0]
  );
}

/**
 * A call stands in the record up to three times: in the model's answer, as a step of the gate, and as a result in the
 * next request. This leaves one: the gate's step if there is one, and otherwise an entry made of the other two.
 */
export function weave<Given extends Entry>(entries: Given[]): (Given | CallEntry)[] {
  let awaited: Asked[] = [];

  function take(turn: Given & TurnEntry): [Given, ...Asked[]] {
    const heard = turn.heard.filter((part) => {
      if (part.kind !== 'result') return true;
      const isIts = ({ id, call }: Asked) =>
        part.id === undefined ? call.tool === part.tool : id === part.id;
      const asked = awaited.findLast(isIts);
      if (asked) asked.call.result = part.value;
      return !asked;
    });
    const asked = turn.parts.flatMap((part): Asked[] =>
      part.kind === 'call'
        ? [
            {
              id: part.id,
              call: { kind: 'call', step_id: turn.step_id, tool: part.tool, params: part.value },
            },
          ]
        : [],
    );
    awaited = [...awaited, ...asked].slice(-CALLS_AWAITED);
    return [{ ...turn, heard, parts: turn.parts.filter(({ kind }) => kind !== 'call') }, ...asked];
  }

  const woven = entries.flatMap((entry): (Given | Asked)[] => {
    if (entry.kind === 'turn') return take(entry as Given & TurnEntry);
    const asked = entry.kind === 'call' && !entry.replaces ? askedFor(entry, awaited) : undefined;
    if (asked) asked.gated = true;
    return [entry];
  });
  return woven.flatMap((each): (Given | CallEntry)[] =>
    'kind' in each ? [each] : each.gated ? [] : [each.call],
  );
}
