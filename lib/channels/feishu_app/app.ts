import { setTimeout as sleep } from 'node:timers/promises';
import { type Cache, Client, EventDispatcher, type HttpInstance, WSClient } from '@larksuiteoapi/node-sdk';
import { z } from 'zod';
import { type Listener, type OpenApp, type Request, SILENT } from '@/lib/channels/app';
import { Declined } from '@/lib/channels/channel';
import { AppSocket, holdOpen } from '@/lib/channels/socket';
import { feishuCard } from './card';

/** Feishu waits three seconds for the answer to a press. */
const ANSWER_MS = 2_500;
const PONG_SECONDS = 30;
/** The message was recalled, was deleted, or is more than 14 days old. */
const UNCHANGEABLE = [230011, 230110, 230031];
const word = z.string().regex(/^[\w-]{1,200}$/);

const Answer = z.looseObject({ code: z.number(), msg: z.string().optional() });

const ButtonPress = z.object({
  event_id: word,
  create_time: z.string(),
  operator: z.object({ open_id: word }),
  context: z.object({ open_message_id: word }),
  action: z.object({ value: z.unknown() }),
});

const DirectMessage = z.object({
  sender: z.object({ sender_type: z.literal('user'), sender_id: z.object({ open_id: word }) }),
  message: z.object({ chat_type: z.literal('p2p'), chat_id: word, content: z.string() }),
});

class FeishuError extends Error {
  constructor(
    readonly code: number,
    words = '',
  ) {
    super(`Error ${code}: ${words}`);
  }
}

type Sent = Parameters<HttpInstance['request']>[0];

/** The SDK's requests go the gate's way. It uses only these two of its HTTP client's methods. */
function httpOver(request: Request, onFailure?: (error: Error) => void): HttpInstance {
  async function send({ url = '', method = 'POST', headers, params, data }: Sent) {
    const address = new URL(url);
    for (const [name, value] of Object.entries(params ?? {})) address.searchParams.set(name, String(value));
    const { text, ...http } = await request({
      url: address,
      method: method.toUpperCase(),
      headers: { ...headers, 'content-type': 'application/json; charset=utf-8' },
      body: JSON.stringify(data),
    });
    const { data: answer } = Answer.safeParse(text.startsWith('{') && JSON.parse(text));
    if (answer?.code === 0) return answer;
    if (answer && http.status !== 429) throw new FeishuError(answer.code, answer.msg);
    throw http.status >= 300 ? new Declined(http) : new Error('The answer is not this service’s.');
  }
  const noted = (sent: Sent) =>
    send(sent).catch((error: Error) => {
      onFailure?.(error);
      throw error;
    });
  return { request: noted, post: (url: string, data: unknown) => noted({ url, data }) } as HttpInstance;
}

/** The SDK's own cache is one for the process and goes by the app's id, so another tenant could draw this app's token. */
function ownCache(): Cache & { clear(): void } {
  const kept = new Map<unknown, { value: unknown; until: number }>();
  return {
    get: async (key) => ((kept.get(key)?.until ?? 0) > Date.now() ? kept.get(key)?.value : undefined),
    set: async (key, value, until = Infinity) => kept.set(key, { value, until }).has(key),
    clear: () => kept.clear(),
  };
}

export const openApp: OpenApp = (to, request) => {
  const cache = ownCache();
  const app = { appId: to.app ?? '', appSecret: to.secret ?? '', domain: to.url, logger: SILENT };
  // A token may be what was refused.
  const { message: messages } = new Client({ ...app, cache, httpInstance: httpOver(request, cache.clear) }).im
    .v1;
  const send = (receive_id: string, msg_type: string, content: object) =>
    messages.create({
      params: { receive_id_type: 'chat_id' },
      data: { receive_id, msg_type, content: JSON.stringify(content) },
    });

  async function onPress(listener: Listener, event: unknown) {
    const { event_id, create_time, operator, context, action } = ButtonPress.parse(event);
    const pressed = listener.pressed({
      id: event_id,
      // It counts microseconds in a callback, and milliseconds in an event.
      atMs: Number(create_time.slice(0, 13)),
      account: operator.open_id,
      ref: context.open_message_id,
      value: action.value,
    });
    const answer = await Promise.race([pressed, sleep(ANSWER_MS, undefined, { ref: false })]);
    if (!answer) return {};
    // An update that overtakes this answer is undone by it, unless the answer holds the new card too.
    const card = answer.message && { type: 'raw', data: feishuCard(answer.message) };
    return { toast: { type: answer.ok ? 'success' : 'error', content: answer.text }, card };
  }

  async function onMessage(listener: Listener, event: unknown): Promise<void> {
    const { data } = DirectMessage.safeParse(event);
    const text = data && (await listener.told(data.sender.sender_id.open_id, data.message.content));
    if (text) await send(data.message.chat_id, 'text', { text });
  }

  return {
    async post(message) {
      return word.parse((await send(to.chat ?? '', 'interactive', feishuCard(message))).data?.message_id);
    },

    async update(message_id, message) {
      try {
        await messages.patch({
          path: { message_id },
          data: { content: JSON.stringify(feishuCard(message)) },
        });
        return true;
      } catch (error) {
        if (error instanceof FeishuError && UNCHANGEABLE.includes(error.code)) return false;
        throw error;
      }
    },

    async listen(listener, stop) {
      const socket = new AppSocket(to);
      const eventDispatcher = new EventDispatcher({ logger: SILENT, cache: ownCache() }).register({
        'card.action.trigger': (event: unknown) => onPress(listener, event),
        'im.message.receive_v1': (event) => void onMessage(listener, event).catch(() => undefined),
      });
      let client: WSClient | undefined;
      const opened = new Promise<void>((onReady, onError) => {
        client = new WSClient({
          ...app,
          httpInstance: httpOver(request, (error) => (socket.failure = error)),
          agent: socket.agent(),
          autoReconnect: false,
          wsConfig: { pingTimeout: PONG_SECONDS },
          onReady,
          onError,
        });
        client.start({ eventDispatcher }).catch(onError);
      });
      try {
        await holdOpen(socket, opened, listener.connected, stop);
      } finally {
        client?.close({ force: true });
        socket.end();
      }
    },
  };
};
