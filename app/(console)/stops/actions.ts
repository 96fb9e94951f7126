'use server';

import { liftStop } from '@/lib/services/stops/lift';
import { setStop } from '@/lib/services/stops/set';
import { act } from '@/lib/web/act';

export async function setStopAction(input: unknown) {
  return act((gate, person) => setStop(gate, person, input));
}

export async function liftStopAction(input: unknown) {
  return act((gate, person) => liftStop(gate, person, input));
}
