import { GateError } from '@/lib/core/errors';
import type { JsonObject } from '@/lib/core/json';
import { actorOf, type Person } from '@/lib/domain/permissions';
import { checkEligible } from './ballot';
import type { Draft } from './draft';
import { judge, type Judgement, refuse } from './judge';
import { callToJudge, noteOf } from './sent-call';
import { openCall, whoMayDecide } from './open-call';
import { KEY_REVOKED } from './recheck';
import type { HeldStep } from './state';

/** Judges the call that would take the place of `step`. */
export function judgeInstead(draft: Draft, step: HeldStep, params: JsonObject): Judgement {
  const call = callToJudge(draft, step, params);
  if (!draft.key(step.key_id)) return refuse(draft, call, KEY_REVOKED);
  return judge(draft, call, step.key_id, { without: step.step_id, instead: step });
}

/** The same, refusing a call that the gates would block or that this person could not approve. */
export function judgeReplacement(
  draft: Draft,
  person: Person,
  step: HeldStep,
  params: JsonObject,
): Judgement {
  const judgement = judgeInstead(draft, step, params);
  const { verdict, tool } = judgement;
  if (verdict.decision === 'deny') {
    throw new GateError('edit_blocked', verdict.reason, {
      call_code: verdict.code,
      issues: verdict.issues ?? [],
    });
  }
  if (tool) checkEligible(person, whoMayDecide(draft, tool, step.key_id, step), draft.facts.now);
  return judgement;
}

export function openReplacement(
  draft: Draft,
  person: Person,
  replaces: HeldStep,
  step_id: string,
  judgement: Judgement,
) {
  const note = noteOf(draft, replaces);
  openCall(draft, { actor: actorOf(person), step_id, key_id: replaces.key_id, note, replaces }, judgement);
}
