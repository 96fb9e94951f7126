import { randomUUID } from 'node:crypto';
import { startService } from './service';

const [APP_ID, APP_SECRET, TOKEN] = ['cli_0123456789abcdef', 'secret-of-the-stand-in', 't-of-the-stand-in'];
const CLIENT_CONFIG = { PingInterval: 120, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 };
const CARD_BYTES = 30 * 1024;

/* A frame is a protobuf message: 1 and 2 are ids, 3 the service, 4 the method, 5 the headers and 8 the payload. */

const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);
const field = (number, bytes) => [(number << 3) | 2, ...varint(bytes.length), ...bytes];

function frame(method, headers, payload) {
  const pairs = Object.entries(headers).flatMap(([key, value]) =>
    field(5, [...field(1, Buffer.from(key)), ...field(2, Buffer.from(value))]),
  );
  return Buffer.from([
    8,
    0,
    16,
    0,
    24,
    1,
    32,
    method,
    ...pairs,
    ...field(8, Buffer.from(JSON.stringify(payload))),
  ]);
}

function fieldsOf(bytes) {
  const fields = {};
  let at = 0;
  const next = () => (bytes[at] < 128 ? bytes[at++] : (bytes[at++] & 127) + 128 * next());
  while (at < bytes.length) {
    const [tag, value] = [next(), next()];
    (fields[tag >> 3] ??= []).push((tag & 7) === 2 ? bytes.subarray(at, (at += value)) : value);
  }
  return fields;
}

/** Feishu's message API and its persistent connection, as its documentation and its SDK's source describe them. */
export async function startFeishu(now: () => number) {
  const [messages, told, answers] = [[], [], new Map()];

  function show({ schema, config, body }) {
    const flat = (elements) =>
      elements.flatMap((one) => ((one.columns ?? one.elements) ? flat(one.columns ?? one.elements) : one));
    const elements = flat(body.elements);
    const acting = (type) => elements.filter(({ behaviors }) => behaviors?.[0].type === type);
    return {
      shared: schema === '2.0' && config.update_multi,
      text: elements
        .filter(({ tag }) => tag === 'div')
        .map(({ text }) => text.content)
        .join('\n'),
      interpreted: JSON.stringify(elements.filter(({ text }) => text?.tag !== 'plain_text')),
      links: acting('open_url').map(({ behaviors }) => behaviors[0].default_url),
      buttons: acting('callback').map(({ text, behaviors }) => ({
        label: text.content,
        value: behaviors[0].value,
      })),
    };
  }

  function answer({ method, url, headers, body }) {
    const sent = JSON.parse(body);
    if (url.pathname === '/callback/ws/endpoint')
      return sent.AppID === APP_ID && sent.AppSecret === APP_SECRET
        ? [
            200,
            {
              code: 0,
              data: {
                URL: service.socketUrl(url, 'fpid=1&device_id=7&service_id=1&'),
                ClientConfig: CLIENT_CONFIG,
              },
            },
          ]
        : [200, { code: 514, msg: 'auth failed', data: {} }];
    if (url.pathname === '/open-apis/auth/v3/tenant_access_token/internal')
      return sent.app_id === APP_ID && sent.app_secret === APP_SECRET
        ? [200, { code: 0, tenant_access_token: TOKEN, expire: 7200 }]
        : [200, { code: 10014, msg: 'app secret invalid' }];
    if (headers.authorization !== `Bearer ${TOKEN}`)
      return [400, { code: 99991663, msg: 'Invalid access token' }];
    if (Buffer.byteLength(body) > CARD_BYTES) return [400, { code: 230025, msg: 'The content is too long' }];
    const content = JSON.parse(sent.content);
    if (method === 'PATCH') {
      const earlier = messages.find(({ id }) => url.pathname === `/open-apis/im/v1/messages/${id}`);
      if (!earlier?.shared) return [400, { code: 230011, msg: 'The message was withdrawn' }];
      Object.assign(earlier, show(content));
      return [200, { code: 0, data: {} }];
    }
    if (url.pathname + url.search !== '/open-apis/im/v1/messages?receive_id_type=chat_id') return [404, {}];
    const id = `om_${randomUUID()}`;
    if (sent.msg_type === 'text') told.push(content.text);
    else if (sent.receive_id === 'oc_1') messages.push({ id, ...show(content) });
    else return [400, { code: 230002, msg: 'The bot is not in this chat' }];
    return [200, { code: 0, data: { message_id: id } }];
  }

  const service = await startService(answer, (socket) =>
    socket.on('message', (bytes) => {
      const {
        4: [method],
        5: pairs,
        8: payload,
      } = fieldsOf(bytes);
      if (method === 0) return socket.send(frame(0, { type: 'pong' }, CLIENT_CONFIG));
      const headers = Object.fromEntries(
        pairs.map(fieldsOf).map((pair) => [String(pair[1]), String(pair[2])]),
      );
      const { data } = JSON.parse(payload);
      const { toast } = data ? JSON.parse(Buffer.from(data, 'base64').toString()) : {};
      if (toast?.type === 'error') told.push(toast.content);
      answers.get(headers.message_id)();
    }),
  );

  function event(event_type, create_time, event) {
    const sent = {
      schema: '2.0',
      header: { event_id: randomUUID(), event_type, create_time, app_id: APP_ID },
      event,
    };
    return () =>
      new Promise((resolve) => {
        const message_id = randomUUID();
        answers.set(message_id, resolve);
        service
          .anySocket()
          .send(frame(1, { type: 'event', message_id, sum: '1', seq: '0', trace_id: 't' }, sent));
      });
  }

  return {
    service,
    messages,
    told,
    channel: (host = `127.0.0.1:${service.port}`) => ({
      kind: 'feishu_app',
      url: `http://${host}`,
      secret: APP_SECRET,
      app: APP_ID,
      chat: 'oc_1',
    }),
    write: (open_id, text) =>
      event('im.message.receive_v1', String(Math.floor(now())), {
        sender: { sender_type: 'user', sender_id: { open_id } },
        message: {
          chat_type: 'p2p',
          chat_id: `oc_${open_id}`,
          message_type: 'text',
          content: JSON.stringify({ text }),
        },
      })(),
    press: (open_id, { id, buttons }, at = 0) =>
      event('card.action.trigger', `${Math.floor(now())}000`, {
        operator: { open_id },
        token: 'c-1',
        host: 'im_message',
        action: { tag: 'button', value: buttons[at].value },
        context: { open_message_id: id, open_chat_id: 'oc_1' },
      }),
    refresh: () => service.anySocket().terminate(),
  };
}
