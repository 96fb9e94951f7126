import type { Json } from '@/lib/core/json';
import { actorOf, authorise, type Operator, type Person } from '@/lib/domain/permissions';
import { type Draft, GATE, personRef } from '@/lib/domain/run/draft';
import type { RunPayloads } from '@/lib/domain/run/events';

/*
 * These are events of the run and not of the turn, whose state they leave as it was. They are no part of what the agent
 * did, so they use none of the run's quotas.
 */

type Asking = Pick<RunPayloads['turn_asked_again'], 'ask_id' | 'turn'>;

/** Committed before the provider is asked. */
export function askTurnAgain(
  draft: Draft,
  command: Asking & { model: string; change: object } & ({ person: Person } | { operator: Operator }),
): undefined {
  const { ask_id, turn, model, change } = command;
  const who = 'person' in command ? command.person : command.operator;
  authorise(who, 'configure');
  draft.emit(actorOf(who), 'turn_asked_again', null, {
    ...{ ask_id, turn, model },
    // With the id, no other turn shares the blob, so it goes when this turn is erased.
    change_digest: draft.storeRaw({ ask_id, ...change }),
    person: who.kind === 'person' ? personRef(who) : undefined,
  });
}

export function keepOtherAnswer(
  draft: Draft,
  command: Asking & {
    /** The turn's request. */
    input_digest: string;
    reply: Json;
    figures: Omit<RunPayloads['turn_answered_again'], keyof Asking | 'reply_digest'>;
  },
): undefined {
  const { ask_id, turn, input_digest, reply, figures } = command;
  // It throws if the request has been erased meanwhile, and the answer may repeat it.
  draft.facts.text(input_digest);
  const reply_digest = draft.storeRaw({ ask_id, reply });
  draft.emit(GATE, 'turn_answered_again', null, { ask_id, turn, ...figures, reply_digest });
}
