import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Json } from '@/lib/core/json';
import { misfit, outputSchemaOf } from '@/lib/domain/results/check-result';
import { excerptCall } from '@/lib/domain/results/excerpt';
import { RESULT_CHARS } from '@/lib/domain/results/limits';
import type { HandedCall } from '@/lib/services/calls/hand-over';
import { registrationOf } from '@/lib/services/tools/registration';
import { answerOfCall, textBlock } from './answer';
import type { Caller } from './caller';
import { promisedSchema } from './tool-list';

const NOTE =
  'Trisluice: The call succeeded, so do not make it again. It is marked as an error only because it has no structured result that fits the tool’s output schema.';

/**
 * A call's answer, at a size that a model can take in. Clients throw away a success that lacks the structured
 * content which the tool's schema promises, and the model would never learn that the call took effect.
 */
export async function presentCall({ gate, agent }: Caller, whole: HandedCall): Promise<CallToolResult> {
  const tool = await registrationOf(gate, agent, whole.tool);
  const call = excerptCall(whole, tool, RESULT_CHARS.forModels);
  const answer = answerOfCall(call);
  const schema = promisedSchema(outputSchemaOf(tool));
  if (answer.isError || !schema) return answer;

  const { structuredContent: upstream, content, ...rest } = answer;
  const structuredContent = call.executor === 'mcp' ? (upstream as Json | undefined) : call.result;
  if (!misfit(schema, structuredContent)) return { ...answer, structuredContent };
  const salvaged = upstream === undefined ? [] : [textBlock(JSON.stringify(upstream))];
  return { ...rest, isError: true, content: [...salvaged, ...content, textBlock(NOTE)] };
}
