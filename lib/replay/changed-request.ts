import { same } from '@/lib/core/canonical';
import type { Json } from '@/lib/core/json';
import { promptOf } from '@/lib/views/runs/conversation/prompt';

const PIECES = [
  ['system', 'system prompt'],
  ['tools', 'tools'],
  ['said', 'messages'],
] as const;

const TO_EVAL =
  'A replay needs the same requests. To test a changed prompt, model or tool, use "trisluice eval".';

interface Request {
  name: string;
  input?: Json;
}

/** What an agent changed in its request to a model, and what to do about it. */
export function changedRequest(recorded: Request, replayed: Request): string {
  const [before, now] = [promptOf(recorded.input), promptOf(replayed.input)];
  const pieces = PIECES.filter(([key]) => before && now && !same(before[key], now[key])).map(
    ([, name]) => name,
  );
  const changed = [...(recorded.name === replayed.name ? [] : ['model']), ...pieces];
  const what = changed.length > 0 ? `: its ${new Intl.ListFormat('en').format(changed)} changed` : '';
  return `The request to the model is not as it was recorded${what}. ${TO_EVAL}`;
}
