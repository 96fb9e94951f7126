import { runByAgent } from '@/lib/domain/executors/agent/runs';
import type { Policy } from '@/lib/domain/policy/compile';

/** An ordinary tool, with which a new tenant can try an approval. Its agent runs it, and does nothing. */
export const PRACTICE_TOOL = {
  tool: 'practice_refund',
  description: 'For practice. It pretends to refund an order, and reaches nothing.',
  risk_level: 'high',
  reversible: 'full',
  impact_scope: 'single_record',
  input_schema: {
    type: 'object',
    properties: {
      order: { type: 'string', title: 'Order' },
      amount: { type: 'number', title: 'Amount', 'x-currency': 'USD' },
    },
    required: ['order', 'amount'],
    additionalProperties: false,
  },
  side_effects: ['Pretends to refund order {{params.order}}. No money moves.'],
  executor: { kind: 'agent' },
};

export const PRACTICE_CONTEXT = { name: 'practice', allowed_tools: [PRACTICE_TOOL.tool] };

/** Entries that have only the names may be someone's own, and reach something real. */
export function hasPractice({ contexts }: Policy): boolean {
  const tools = contexts.get(PRACTICE_CONTEXT.name)?.tools;
  return tools?.size === 1 && runByAgent(tools.get(PRACTICE_TOOL.tool)?.spec.executor.kind);
}
