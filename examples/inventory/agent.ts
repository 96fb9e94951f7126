import { generateText, stepCountIs } from 'ai';
import { recordModel } from 'trisluice/ai';
import type { Run } from 'trisluice/sdk';
import type { Model } from './model';
import { inventoryTools } from './tools';

const MOST_TURNS = 20;

const INSTRUCTIONS = `You rebalance stock between warehouses.
Warehouses: A, B, C
Products: SKU-1042, SKU-2210, SKU-3307
If the goal leaves the product or a warehouse open, ask. Do not guess.
Read the stock before you propose a transfer, and give your reason.
If a transfer is rejected, read the stock again and plan one that meets the reason. Give up after three.
End by saying what was moved, in one or two sentences.`;

/** Works on `goal` until it is met or given up, and ends the run. Called again with the same run, it resumes. */
export async function runAgent(run: Run, model: Model, goal: string, signal?: AbortSignal): Promise<string> {
  const { tools, runIsOver } = inventoryTools(run, signal);
  try {
    const { text, finishReason } = await generateText({
      model: recordModel(run, model),
      system: INSTRUCTIONS,
      prompt: goal,
      tools,
      maxOutputTokens: 2_000,
      stopWhen: [stepCountIs(MOST_TURNS), runIsOver],
      abortSignal: signal,
    });
    if (runIsOver()) return 'The run was stopped.';
    const done = finishReason === 'stop';
    const report = done ? text : `The model stopped before it was done (${finishReason}).`;
    await run.finish(done ? 'completed' : 'failed', report);
    return report;
  } catch (error) {
    // An agent that is shut down leaves its run open, to be resumed.
    if (!signal?.aborted) await run.finish('failed', { error: String(error) }).catch(() => undefined);
    throw error;
  }
}
