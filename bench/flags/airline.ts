import { readFileSync } from 'node:fs';
import OpenAI from 'openai';
import type { TestGate } from '@/e2e/support/gate';
import { startTarget } from '@/e2e/support/target';
import { same } from '@/lib/core/canonical';
import type { JsonObject } from '@/lib/core/json';
import { parseResult } from '@/lib/core/parse-json';
import { setCredential } from '@/lib/services/config/set-credential';
import { type Counted, openDesk, READ, WRITE } from './desk';

export interface Conversation {
  task_id: number;
  trial: number;
  reward: number;
  expected_actions: { name: string; kwargs: JsonObject }[];
  messages: OpenAI.ChatCompletionMessageParam[];
}

const WRITES = /^(book_reservation|cancel_reservation|send_certificate|update_reservation_)/;

const callsIn = (message: OpenAI.ChatCompletionMessageParam) =>
  (message.role === 'assistant' ? (message.tool_calls ?? []) : []).filter((call) => call.type === 'function');

export const readConversations = (path: string) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Conversation);

/**
 * A tenant in which τ-bench's conversations are played: each turn goes through the model proxy to an upstream that
 * answers as was recorded. Every write is approved, as it ran in the recording.
 */
export async function openAirline(node: TestGate, all: Conversation[]) {
  const names = new Set(
    all.flatMap(({ messages }) => messages.flatMap(callsIn)).map((call) => call.function.name),
  );
  const tools = [...names].map((tool) => ({ tool, ...(WRITES.test(tool) ? WRITE : READ) }));
  const upstream = await startTarget();
  const desk = await openDesk(node, tools, {
    network_egress: { allow: [upstream.host] },
    models: { openai: { url: upstream.url, credential: 'model' } },
  });
  await setCredential(node.gate, desk.tenant.operator, { name: 'model', value: 'not a real key' });
  const openai = new OpenAI({ baseURL: `${node.url}/api/v1/openai`, apiKey: desk.agent.key });

  async function play({ messages }: Conversation) {
    const run = await desk.start();
    const writes = [];
    for (const [at, message] of messages.entries()) {
      if (message.role !== 'assistant') continue;
      upstream.on('/chat/completions', () => ({ choices: [{ message }] }));
      await openai.chat.completions.create(
        { model: 'gpt-4o', messages: messages.slice(0, at) },
        { headers: { 'Trisluice-Run': run } },
      );
      for (const [
        nth,
        {
          function: { name, arguments: written },
        },
      ] of callsIn(message).entries()) {
        const [params, said] = [
          JSON.parse(written) as JsonObject,
          String(messages[at + 1 + nth]?.content ?? ''),
        ];
        const result = /^[[{]/.test(said) ? parseResult(said) : said;
        const flags = await desk.call(
          run,
          name,
          params,
          result,
          said.startsWith('Error') ? 'failed' : 'succeeded',
        );
        if (WRITES.test(name)) writes.push({ name, params, flags });
      }
    }
    return { run, writes };
  }
  return { tenant: desk.tenant, play, close: () => upstream.close() };
}

/** A trial has a tenant of its own, since it books the same flights as the other. */
export async function playAirline(node: TestGate, path: string) {
  const conversations = readConversations(path);
  const counted: Record<'expected' | 'others', (Counted & { trial: number })[]> = {
    expected: [],
    others: [],
  };
  for (const trial of new Set(conversations.map((each) => each.trial))) {
    const airline = await openAirline(node, conversations);
    for (const conversation of conversations.filter((each) => each.trial === trial)) {
      const { task_id, expected_actions } = conversation;
      for (const { name, params, flags } of (await airline.play(conversation)).writes) {
        const isExpected = expected_actions.some(
          (action) => action.name === name && same(action.kwargs, params),
        );
        counted[isExpected ? 'expected' : 'others'].push({
          flags,
          trial,
          about: `task ${task_id}, trial ${trial}: ${name}`,
        });
      }
    }
    await airline.close();
  }
  return counted;
}
