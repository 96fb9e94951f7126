import { LogLevel, SocketModeClient } from '@slack/socket-mode';
import { WebAPIPlatformError, WebClient, type WebClientOptions } from '@slack/web-api';
import { Agent } from 'undici';
import { z } from 'zod';
import { type Listener, type OpenApp, type Request, SILENT } from '@/lib/channels/app';
import { Declined } from '@/lib/channels/channel';
import { AppSocket, holdOpen } from '@/lib/channels/socket';
import { escaped, slackMessage } from './blocks';

const UNCHANGEABLE = ['message_not_found', 'cant_update_message', 'edit_window_closed'];
const logger = { ...SILENT, setLevel: SILENT.info, setName: SILENT.info, getLevel: () => LogLevel.ERROR };
const word = z.string().regex(/^[\w.-]{1,200}$/);

const ButtonPress = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: word }),
  container: z.object({ channel_id: word, message_ts: word }),
  actions: z.tuple([z.object({ action_ts: word, value: z.string() })]),
});

const DirectMessage = z.object({
  event: z.object({
    type: z.literal('message'),
    channel_type: z.literal('im'),
    // An edit has a subtype, and an app that writes in a person's name has a bot's id.
    subtype: z.undefined().optional(),
    bot_id: z.undefined().optional(),
    channel: word,
    user: word,
    text: z.string(),
  }),
});

/** The SDK lets a message that it cannot read reject with nobody waiting, which would end the process. */
class Client extends SocketModeClient {
  protected override async onWebSocketMessage(
    ...message: Parameters<SocketModeClient['onWebSocketMessage']>
  ) {
    await super.onWebSocketMessage(...message).catch(() => undefined);
  }
}

/** The gate tries again by itself, and across restarts. */
function optionsFor(slackApiUrl: string, request: Request): WebClientOptions {
  return {
    slackApiUrl,
    retryConfig: { retries: 0 },
    allowAbsoluteUrls: false,
    async fetch(url, { method = 'POST', headers = {}, body } = {}) {
      const { text, ...answer } = await request({
        url: new URL(url),
        method,
        headers,
        body: body?.toString(),
      });
      if (answer.status !== 200) throw new Declined(answer);
      // The SDK would quote any other page in its error, and that is not ours to show.
      if (!text.startsWith('{')) throw new Error('The answer is not this service’s.');
      return new Response(text);
    },
  };
}

export const openApp: OpenApp = (to, request) => {
  const web = new WebClient(to.secret, { ...optionsFor(to.url, request), logger });

  async function hear(listener: Listener, body: unknown): Promise<void> {
    const { data: direct } = DirectMessage.safeParse(body);
    const reply = direct && (await listener.told(direct.event.user, direct.event.text));
    if (reply) await web.chat.postMessage({ channel: direct.event.channel, text: escaped(reply) });

    const { data: press } = ButtonPress.safeParse(body);
    if (!press) return;
    const [{ id: user }, { channel_id: channel, message_ts }, [action]] = [
      press.user,
      press.container,
      press.actions,
    ];
    const answer = await listener.pressed({
      id: `${user} ${action.action_ts}`,
      atMs: Number(action.action_ts) * 1000,
      account: user,
      ref: `${channel} ${message_ts}`,
      value: JSON.parse(action.value),
    });
    if (answer && !answer.ok) await web.chat.postEphemeral({ channel, user, text: escaped(answer.text) });
  }

  return {
    async post(message) {
      const sent = {
        channel: to.chat ?? '',
        ...slackMessage(message),
        unfurl_links: false,
        unfurl_media: false,
      };
      const { channel, ts } = await web.chat.postMessage(sent);
      return `${word.parse(channel)} ${word.parse(ts)}`;
    },

    async update(ref, message) {
      const [channel = '', ts = ''] = ref.split(' ');
      try {
        await web.chat.update({ channel, ts, ...slackMessage(message) });
        return true;
      } catch (error) {
        if (error instanceof WebAPIPlatformError && UNCHANGEABLE.includes(error.data.error)) return false;
        throw error;
      }
    },

    async listen(listener, stop) {
      const socket = new AppSocket(to);
      const dispatcher = new Agent({ connect: socket.connect });
      const client = new Client({
        appToken: to.app ?? '',
        autoReconnectEnabled: false,
        clientOptions: optionsFor(to.url, request),
        dispatcher,
        logger,
      });
      client.on('slack_event', ({ ack, body }: { ack(): Promise<void>; body: unknown }) => {
        void Promise.allSettled([ack(), hear(listener, body)]);
      });
      // The SDK gives up on a silent connection, and leaves the socket of a dispatcher that is not its own.
      client.on('disconnected', () => socket.end());
      try {
        await holdOpen(socket, client.start(), listener.connected, stop);
      } finally {
        void client.disconnect();
        socket.end();
        await dispatcher.destroy();
      }
    },
  };
};
