import type { CallToolResult } from '@modelcontextprotocol/server';
import { listTools } from '@/lib/services/tools/list';
import type { HandedCall } from '@/lib/services/calls/hand-over';
import { textBlock, upstreamResult } from './answer';
import type { Caller } from './caller';

const NOTE =
  'Trisluice: The call succeeded, so do not make it again. It is marked as an error only because its structured result is not available.';

/**
 * Clients throw away a success that lacks the structured content which the tool's schema promises, and the
 * model would never learn that the call took effect. That is so when a result was cut, or a person settled the call.
 */
export async function fitOutputSchema(
  { gate, agent }: Caller,
  call: HandedCall,
  answer: CallToolResult,
): Promise<CallToolResult> {
  if (answer.isError || call.executor !== 'mcp' || upstreamResult(call)) return answer;
  const { items } = await listTools(gate, agent);
  if (!items.some(({ tool, output_schema }) => tool === call.tool && output_schema)) return answer;
  return { ...answer, isError: true, content: [...answer.content, textBlock(NOTE)] };
}
