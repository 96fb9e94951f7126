import { omit } from 'es-toolkit';
import { GateError } from '@/lib/core/errors';
import { isJsonObject, type Json, type JsonObject, objectOf, objectsIn } from '@/lib/core/json';
import type { Dialect } from '@/lib/domain/models/endpoints';
import { firstText, typeOf } from '@/lib/views/runs/conversation/parts';

/** The kinds of tool that only the client runs. The provider would run any other itself, such as a remote MCP server. */
const OF_THE_CLIENT =
  /^(|function|custom|namespace|local_shell|apply_patch|computer\w*|tool_search\w*|(bash|text_editor|memory)_\d+)$/;
const isClients = (tool: JsonObject) =>
  OF_THE_CLIENT.test(typeOf(tool)) || (tool.type === 'shell' && objectOf(tool.environment).type === 'local');

/** These have the provider reach something, too. */
const REACHING = ['mcp_servers', 'container', 'web_search_options', 'plugins'];

const isSystem = (item: Json) => isJsonObject(item) && (item.role === 'system' || item.role === 'developer');

/** What follows the system messages at its start, which the console shows as one prompt. */
function afterSystem(items: Json | undefined): Json {
  if (!Array.isArray(items)) return items ?? [];
  const first = items.findIndex((item) => !isSystem(item));
  return first < 0 ? [] : items.slice(first);
}

const WITH_SYSTEM: Record<Dialect, (body: JsonObject, system: string) => JsonObject> = {
  chat(body, content) {
    const role = objectsIn(body.messages)[0]?.role === 'developer' ? 'developer' : 'system';
    return {
      ...body,
      messages: [...(content ? [{ role, content }] : []), ...objectsIn(afterSystem(body.messages))],
    };
  },
  responses: (body, instructions) => ({
    ...omit(body, ['instructions']),
    ...(instructions && { instructions }),
    input: afterSystem(body.input),
  }),
  messages: (body, system) => ({ ...omit(body, ['system']), ...(system && { system }) }),
};

/** A request that came through the proxy, with the change, and without what would have an effect at the provider. */
export function asRecorded(
  dialect: Dialect,
  request: JsonObject,
  { system, model }: { system?: string; model: string },
) {
  const stored = ['conversation', 'prompt'].find((key) => dialect === 'responses' && request[key]);
  if (stored)
    throw new GateError(
      'wrong_state',
      `This turn uses a ${stored} that its provider stores, so asking again could have an effect there.`,
    );

  const left_out = REACHING.filter((key) => request[key] !== undefined);
  function withOwnTools(holder: JsonObject): JsonObject {
    if (!Array.isArray(holder.tools)) return holder;
    const tools = objectsIn(holder.tools);
    for (const tool of tools)
      if (!isClients(tool)) left_out.push(firstText(tool.name, tool.server_label) ?? typeOf(tool));
    return { ...holder, tools: tools.filter(isClients) };
  }
  const body: JsonObject = { ...withOwnTools(omit(request, [...REACHING, 'background'])), model };
  if (Array.isArray(body.input))
    body.input = body.input.map((item) => (isJsonObject(item) ? withOwnTools(item) : item));
  if (body.store) body.store = false;
  if (left_out.length > 0 && objectsIn(body.tools).length === 0) {
    delete body.tools;
    delete body.tool_choice;
  }
  return { body: system === undefined ? body : WITH_SYSTEM[dialect](body, system), left_out };
}
