'use server';

import { listColleagues } from '@/lib/services/people/absence';
import { addComment, askAgent, setLooking } from '@/lib/services/review/discuss';
import { act } from '@/lib/web/act';

export async function addCommentAction(approvalId: string, text: string) {
  return act(async (gate, person) => (await addComment(gate, person, approvalId, { text })).status);
}

export async function setLookingAction(approvalId: string, looking: boolean) {
  return act(async (gate, person) => (await setLooking(gate, person, approvalId, { looking })).status);
}

export async function askAgentAction(approvalId: string, text: string) {
  return act(async (gate, person) => (await askAgent(gate, person, approvalId, { text })).status);
}

export async function listColleaguesAction() {
  return act(listColleagues);
}
