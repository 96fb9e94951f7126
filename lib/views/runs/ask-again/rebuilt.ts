import { type Json, type JsonObject, objectOf } from '@/lib/core/json';
import type { Provider } from '@/lib/domain/models/endpoints';
import { firstText } from '@/lib/views/runs/conversation/parts';
import type { Prompt, Said } from '@/lib/views/runs/conversation/prompt';

/** Anthropic's API needs a bound, and a conversation does not say what it was. */
const MAX_TOKENS = 4_096;

type Tool = { name: string; description: string; schema: Json };

const asText = (value: Json) => (typeof value === 'string' ? value : JSON.stringify(value));

/** Each call gets an id that every provider takes, and its result the same one. */
function withIds(said: Said[]): (Said & { id?: string })[] {
  const awaited: { given?: string; tool: string; id: string }[] = [];
  return said.map((part, at) => {
    const id = `call_${at}`;
    if (part.kind === 'call') awaited.push({ given: part.id, tool: part.tool, id });
    if (part.kind !== 'result') return { ...part, id };
    const own = awaited.findIndex(({ given, tool }) =>
      part.id === undefined ? tool === part.tool : given === part.id,
    );
    return { ...part, id: own < 0 ? id : awaited.splice(own, 1)[0]?.id };
  });
}

function chatOf(system: string, said: ReturnType<typeof withIds>, tools: Tool[]): JsonObject {
  const messages: JsonObject[] = system ? [{ role: 'system', content: system }] : [];
  for (const part of said) {
    const { id = '' } = part;
    if (part.kind === 'result')
      messages.push({ role: 'tool', tool_call_id: id, content: asText(part.value) });
    else if (part.kind === 'text' && part.role !== 'model')
      messages.push({ role: part.role, content: part.text });
    else if (part.kind === 'text' || part.kind === 'call') {
      if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', content: null });
      const last = messages.at(-1) as { content: string | null; tool_calls?: Json[] };
      if (part.kind === 'call')
        (last.tool_calls ??= []).push({
          id,
          type: 'function',
          function: { name: part.tool, arguments: asText(part.value) },
        });
      else last.content = [last.content, part.text].filter(Boolean).join('\n\n');
    }
  }
  const functions = tools.map(({ schema: parameters, ...tool }) => ({
    type: 'function',
    function: { ...tool, parameters },
  }));
  return { messages, ...(tools.length > 0 && { tools: functions }) };
}

function messagesOf(system: string, said: ReturnType<typeof withIds>, tools: Tool[]): JsonObject {
  const messages: { role: string; content: JsonObject[] }[] = [];
  function add(role: string, block: JsonObject) {
    if (messages.at(-1)?.role !== role) messages.push({ role, content: [] });
    messages.at(-1)?.content.push(block);
  }
  for (const part of said) {
    const { id = '' } = part;
    if (part.kind === 'text')
      add(part.role === 'model' ? 'assistant' : 'user', { type: 'text', text: part.text });
    if (part.kind === 'call')
      add('assistant', { type: 'tool_use', id, name: part.tool, input: objectOf(part.value) });
    if (part.kind === 'result')
      add('user', { type: 'tool_result', tool_use_id: id, content: asText(part.value) });
  }
  const offered = tools.map(({ schema: input_schema, ...tool }) => ({ ...tool, input_schema }));
  return {
    max_tokens: MAX_TOKENS,
    ...(system && { system }),
    messages,
    ...(tools.length > 0 && { tools: offered }),
  };
}

const WRITERS = {
  openai: ['/openai/chat/completions', chatOf],
  anthropic: ['/anthropic/v1/messages', messagesOf],
} satisfies Record<Provider, [route: string, write: typeof chatOf]>;

/** A request in a provider's own form, from a conversation that was recorded in another. It has only words, calls and results. */
export function rebuilt(provider: Provider, { system, said, tools }: Prompt, model: string) {
  const left_out = said.flatMap((part) => (part.kind === 'other' ? part.type : []));
  const offered = Object.entries(tools).flatMap(([name, definition]): Tool[] => {
    const tool = { ...objectOf(definition), ...objectOf(objectOf(definition).function) };
    const schema = tool.parameters ?? tool.input_schema ?? tool.inputSchema ?? tool.inputJsonSchema;
    if (schema)
      return [{ name, description: firstText(tool.description, tool.toolDescription) ?? '', schema }];
    left_out.push(name);
    return [];
  });
  const [route, write] = WRITERS[provider];
  return { route, body: { model, ...write(system, withIds(said), offered) }, left_out };
}
