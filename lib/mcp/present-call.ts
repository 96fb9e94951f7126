import type { CallToolResult } from '@modelcontextprotocol/server';
import { unmarkNumbers } from '@/lib/core/exact-numbers';
import { isJsonObject, type Json } from '@/lib/core/json';
import { RESULT_CHARS } from '@/lib/core/limits';
import { answersInMcp } from '@/lib/domain/executors/kinds';
import type { CompiledTool } from '@/lib/domain/policy/compile';
import { misfit } from '@/lib/domain/run/results/check-result';
import { excerptCall } from '@/lib/domain/run/results/excerpt';
import type { HandedCall } from '@/lib/services/agent/hand-over-call';
import { registrationOf } from '@/lib/services/agent/read-result';
import { answerOfCall, textBlock } from './answer';
import { withLongNumbers } from './long-numbers';
import type { McpRequest } from './request';
import { promisedSchema, withNotes } from './structured-notes';
import { isDuplicate, notesOnCall } from './words';

const MISFIT =
  'The call succeeded, so do not make it again. It is marked as an error only because it has no structured result that fits the tool’s output schema.';

export async function presentCall({ gate, agent }: McpRequest, whole: HandedCall): Promise<CallToolResult> {
  return presentAs(await registrationOf(gate, agent, whole.tool), whole);
}

/** A call's answer, at a size that a model can take in: the target's content, then the gate's notes. */
export function presentAs(tool: CompiledTool | undefined, whole: HandedCall): CallToolResult {
  const call = excerptCall(whole, tool, RESULT_CHARS.forModels);
  const { content, structuredContent: upstream, _meta } = answerOfCall(call);
  const inText = (notes: string[], first: CallToolResult['content'] = []) => ({
    content: [...first, ...content, ...notes.map((note) => textBlock(`Trisluice: ${note}`))],
    _meta,
  });
  const notes = notesOnCall(call);
  if (call.status !== 'succeeded' || isDuplicate(call)) {
    const onlyStructured = content.length === 0 && upstream !== undefined;
    return { ...inText(notes, onlyStructured ? [textBlock(JSON.stringify(upstream))] : []), isError: true };
  }

  const schema = promisedSchema(tool?.outputSchema);
  const given = answersInMcp(call.executor) ? (upstream as Json | undefined) : schema && call.result;
  if (given === undefined) return schema ? { ...inText([...notes, MISFIT]), isError: true } : inText(notes);

  const { exact, rounded, note } = withLongNumbers(given, call);
  if (note) notes.push(note);
  const salvaged = () => (upstream === undefined ? [] : [textBlock(unmarkNumbers(JSON.stringify(exact)))]);
  // Clients throw away a success that breaks the tool's schema, and the model would never learn that it took effect.
  if (schema && misfit(schema, withNotes(rounded, notes)))
    return { ...inText([...notes, MISFIT], salvaged()), isError: true };
  if (notes.length > 0 && !isJsonObject(exact)) return inText(notes, salvaged());
  return { ...inText(notes), structuredContent: withNotes(exact, notes) };
}
