import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { Checks } from '@/lib/core/wire-suites';
import { standingOf, turnsOf } from '@/lib/replay/eval/turns';
import { askTurnAgain, getTurnSetting, type TurnAnswer } from '@/lib/services/runs/ask-again';
import { service } from '@/lib/services/service';
import { TurnChange } from '@/lib/views/runs/ask-again/request';
import { findCase, getSuite, readCase } from './cases';

export type SuiteTurn = Awaited<ReturnType<typeof listSuiteTurns>>['items'][number];

/** Those of the cases that this person may see whole. `decides` marks a turn that led to a write, or to a call that people judged. */
export const listSuiteTurns = service('configure', async (gate, who, suite: string) => {
  const items = [];
  for (const { name, run_id, checks } of (await getSuite(gate, who, suite)).cases) {
    if (!checks) continue;
    const tested = await readCase(gate, who, run_id, checks);
    const turns = tested.isErased ? [] : turnsOf(tested);
    items.push(
      ...turns.map(({ step_id, calls }, at) => ({
        name,
        run_id,
        step_id,
        number: at + 1,
        decides: calls.length > 0,
      })),
    );
  }
  return { items, next_cursor: null };
});

/** Each case has a prompt of its own, so a sentence can be added to whichever it is. */
export const SuiteTurnChange = TurnChange.extend({ add_to_system: z.string().optional() });

export type AskedTurn = Awaited<ReturnType<typeof askCaseTurn>>;

/** Asks one turn of a case again, and holds both answers against what the case expects. */
export const askCaseTurn = service(
  'configure',
  async (gate, who, suite: string, name: string, step: string, input: unknown) => {
    const { add_to_system, ...change } = parseInput(SuiteTurnChange, input);
    const { run_id, checks } = await findCase(gate, who, suite, name);
    const tested = await readCase(gate, who, run_id, JSON.parse(checks) as Checks);
    if (tested.isErased) throw new GateError('erased', 'Some of this case’s run was erased.');
    const turn = turnsOf(tested).find(({ step_id }) => step_id === step);
    if (!turn) throw new GateError('step_not_found', 'This case has no such turn of a model.');
    if (add_to_system)
      change.system =
        `${change.system ?? (await getTurnSetting(gate, who, run_id, step)).system}\n\n${add_to_system}`.trimStart();

    const asked = await askTurnAgain(gate, who, run_id, step, change);
    const held = ({ calls }: TurnAnswer) =>
      standingOf(
        tested,
        turn,
        // The gate's own tools have no verdict, and do nothing that a case expects.
        calls.flatMap(({ tool, params, verdict }) =>
          verdict ? { tool, params, refusal: verdict.decision === 'deny' ? verdict.reason : undefined } : [],
        ),
      );
    const isAnswered = !asked.again.failed && asked.again.error === undefined;
    return { ...asked, before: held(asked.recorded), now: isAnswered ? held(asked.again) : undefined };
  },
);
