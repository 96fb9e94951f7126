import { type CallToolResult, isSpecType, type TextContent } from '@modelcontextprotocol/server';
import { isJsonObject, type Json } from '@/lib/core/json';
import type { Call, Question } from '@/lib/core/wire';
import type { HandedCall } from '@/lib/services/calls/hand-over';
import { notesOnCall, wordsOnQuestion } from './words';

/** A cut result is megabytes of half a document. No model takes that in, and stdio clients drop the connection. */
const CUT_CHARS_SHOWN = 100_000;

export function isUnderWay({ status }: Call): boolean {
  return status === 'pending' || status === 'approved' || status === 'executing';
}

export function textBlock(text: string): TextContent {
  return { type: 'text', text };
}

/** What an MCP server answered, if it is whole and well formed. An HTTP body is never taken for one, whatever its shape. */
export function upstreamResult({ executor, result }: HandedCall): CallToolResult | undefined {
  if (executor !== 'mcp' || !isJsonObject(result)) return undefined;
  const whole = { content: [], ...result };
  return isSpecType.CallToolResult(whole) ? whole : undefined;
}

/** The target's content, then our notes. */
export function answerOfCall(call: HandedCall): CallToolResult {
  const { result, executor, ...trisluice } = call;
  const upstream = upstreamResult(call);
  const content =
    upstream?.content ?? (result === undefined ? [] : [textBlock(asText(result, call.result_cut))]);
  const notes = notesOnCall(call).map((note) => textBlock(`Trisluice: ${note}`));
  // The protocol's own keys describe the upstream connection, not this one.
  const meta = Object.entries(upstream?._meta ?? {}).filter(
    ([key]) => !key.startsWith('io.modelcontextprotocol/'),
  );
  return {
    content: [...content, ...notes],
    ...(call.status === 'succeeded' ? { structuredContent: upstream?.structuredContent } : { isError: true }),
    _meta: { ...Object.fromEntries(meta), trisluice },
  };
}

export function answerOfQuestion(question: Question): CallToolResult {
  const answer = question.answer === undefined ? [] : [textBlock(question.answer)];
  return {
    content: [...answer, textBlock(`Trisluice: ${wordsOnQuestion(question)}`)],
    ...(question.status !== 'answered' && { isError: true }),
    _meta: { trisluice: question },
  };
}

function asText(result: Json, cut = false): string {
  const text = typeof result === 'string' ? result : JSON.stringify(result);
  return cut ? text.slice(0, CUT_CHARS_SHOWN).toWellFormed() : text;
}
