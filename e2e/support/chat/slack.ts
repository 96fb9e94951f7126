import { randomUUID } from 'node:crypto';
import { startService } from './service';

const [BOT_TOKEN, APP_TOKEN] = ['xoxb-of-the-stand-in', 'xapp-1-A1-of-the-stand-in'];

/** Slack's Web API and Socket Mode, as its documentation describes them. `now` is its clock. */
export async function startSlack(now: () => number) {
  const [messages, told, acks] = [[], [], new Map()];
  let count = 0;
  const stamp = () => `${Math.floor(now() / 1000)}.${String(++count).padStart(6, '0')}`;

  function show({ blocks = '[]', text }) {
    const elements = JSON.parse(blocks).flatMap((block) => block.elements);
    const runs = elements.flatMap((element) => element.elements ?? []);
    return {
      text: runs.map((run) => run.text).join('\n') || text,
      /** What Slack would read mentions and links into. */
      interpreted: [text, ...elements.filter(({ type }) => type === 'mrkdwn').map((one) => one.text)].join(),
      links: runs.flatMap(({ url }) => url ?? []),
      buttons: elements
        .filter(({ type }) => type === 'button')
        .map((one) => ({ ...one, label: one.text.text })),
    };
  }

  function call(method, sent, url) {
    if (method === 'apps.connections.open') return { url: service.socketUrl(url) };
    if (method === 'chat.postEphemeral' || sent.channel.startsWith('D'))
      return { message_ts: String(told.push(sent.text)) };
    if (sent.channel !== 'C1') return { ok: false, error: 'channel_not_found' };
    const ts = sent.ts ?? stamp();
    const earlier = messages.find((message) => message.ts === ts);
    if (method === 'chat.postMessage') messages.push({ ts, ...show(sent) });
    else if (!earlier) return { ok: false, error: 'message_not_found' };
    else Object.assign(earlier, show(sent));
    return { channel: sent.channel, ts };
  }

  const service = await startService(
    ({ url, headers, body }) => {
      const method = url.pathname.replace('/api/', '');
      if (headers.authorization !== `Bearer ${method === 'apps.connections.open' ? APP_TOKEN : BOT_TOKEN}`)
        return [200, { ok: false, error: 'invalid_auth' }];
      return [200, { ok: true, ...call(method, Object.fromEntries(new URLSearchParams(body)), url) }];
    },
    (socket) => {
      socket.on('message', (data) => acks.get(JSON.parse(data).envelope_id)());
      socket.send(JSON.stringify({ type: 'hello', num_connections: 1, connection_info: { app_id: 'A1' } }));
    },
  );

  const deliver = (type, payload) =>
    new Promise((resolve) => {
      const envelope_id = randomUUID();
      acks.set(envelope_id, resolve);
      service
        .anySocket()
        .send(JSON.stringify({ envelope_id, type, payload, accepts_response_payload: false }));
    });

  return {
    service,
    messages,
    /** What single people were told. */
    told,
    channel: (host = `127.0.0.1:${service.port}`) => ({
      kind: 'slack_app',
      url: `http://${host}/api/`,
      secret: BOT_TOKEN,
      app: APP_TOKEN,
      chat: 'C1',
    }),
    write: (user, text) =>
      deliver('events_api', {
        type: 'event_callback',
        team_id: 'T1',
        event: { type: 'message', channel_type: 'im', channel: `D${user}`, user, text, ts: stamp() },
      }),
    /** Gives what sends this press, as often as it is called. */
    press(user, { ts, buttons }, at = 0) {
      const { action_id, value } = buttons[at];
      const payload = {
        type: 'block_actions',
        team: { id: 'T1' },
        user: { id: user, team_id: 'T1' },
        trigger_id: randomUUID(),
        container: { type: 'message', channel_id: 'C1', message_ts: ts },
        actions: [{ type: 'button', action_id, value, action_ts: stamp() }],
      };
      return () => deliver('interactive', payload);
    },
    /** Slack asks for this every few hours. */
    refresh() {
      service.anySocket().send('null');
      service.anySocket().send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
    },
  };
}
