import { tool } from 'ai';
import { type Call, explain, type Run } from 'trisluice/sdk';
import { z } from 'zod';

/**
 * The model's tools. Each goes through the gate inside `execute`, so no history that the framework resumes or
 * rewrites can run anything that was not permitted. Step ids come from the SDK, never from the model's call ids.
 */
export function inventoryTools(run: Run, signal?: AbortSignal) {
  const stockReads = new Map<string, string>();
  let over = false;
  function tell(call: Call): string {
    over ||= call.code === 'run_ended' || call.code === 'quota_exceeded';
    return explain(call);
  }

  const tools = {
    ask_human: tool({
      description: 'Ask the person who set the goal one question, and wait for the answer.',
      inputSchema: z.object({ question: z.string(), choices: z.array(z.string()).min(1).optional() }),
      async execute({ question, choices }) {
        const { answer } = await run.ask(question, { choices, free_text: true, signal });
        return answer === undefined ? 'Nobody answered.' : `Answer: ${answer}`;
      },
    }),
    query_bi_metrics: tool({
      description: 'Read one product’s stock, overstock and free room in every warehouse.',
      inputSchema: z.object({ sku: z.string() }),
      async execute(params) {
        const call = await run.call('query_bi_metrics', params, { signal });
        if (call.status === 'succeeded') stockReads.set(params.sku, call.step_id);
        return tell(call);
      },
    }),
    create_stock_transfer: tool({
      description: 'Move stock from one warehouse to another. A person may approve, edit or reject it.',
      inputSchema: z.object({
        sku: z.string(),
        quantity: z.int(),
        from_warehouse: z.string(),
        to_warehouse: z.string(),
        reason: z.string().describe('Why this transfer and this quantity, for the approver.'),
      }),
      async execute({ reason, ...params }) {
        const read = stockReads.get(params.sku);
        const evidence = read ? [read] : [];
        return tell(await run.call('create_stock_transfer', params, { reason, evidence, signal }));
      },
    }),
  };
  return { tools, runIsOver: () => over };
}
