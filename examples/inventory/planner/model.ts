import { UnsupportedFunctionalityError } from 'ai';
import type { Model } from '../model';
import { readConversation } from './conversation';
import { nextMove } from './plan';

const SIGNATURE = '(Planned by fixed rules, not by a language model.)';
const NO_TOKENS = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

/** Stands where a language model would, so that the example runs with no account anywhere. It signs what it says. */
export const rulePlanner: Model = {
  specificationVersion: 'v3',
  provider: 'example',
  modelId: 'rule-based-planner',
  supportedUrls: {},
  async doGenerate({ prompt }) {
    const conversation = readConversation(prompt);
    const move = nextMove(conversation);
    const common = { usage: NO_TOKENS, warnings: [] };
    if ('say' in move) {
      const text = `${move.say} ${SIGNATURE}`;
      return {
        ...common,
        content: [{ type: 'text', text }],
        finishReason: { unified: 'stop', raw: undefined },
      };
    }
    const signed = 'reason' in move.input ? { reason: `${move.input.reason} ${SIGNATURE}` } : {};
    const input = JSON.stringify({ ...move.input, ...signed });
    return {
      ...common,
      content: [
        { type: 'tool-call', toolCallId: `call-${conversation.turns.length}`, toolName: move.tool, input },
      ],
      finishReason: { unified: 'tool-calls', raw: undefined },
    };
  },
  doStream() {
    throw new UnsupportedFunctionalityError({ functionality: 'streaming' });
  },
};
