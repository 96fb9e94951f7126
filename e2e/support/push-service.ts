import { createDecipheriv, createECDH, createHmac, createPublicKey, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

const bytes = (text) => Buffer.from(text, 'base64url');
const hmac = (key, ...parts) =>
  createHmac('sha256', key)
    .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .digest();

/** What a browser does with a push: RFC 8291, section 3.4, over the one record of RFC 8188. It shares no code with the sender. */
export function decryptPush(body: Buffer, receiver, authSecret: Buffer): string {
  const [salt, recordSize, idLength] = [body.subarray(0, 16), body.readUInt32BE(16), body[20]];
  const [senderKey, record] = [body.subarray(21, 21 + idLength), body.subarray(21 + idLength)];
  if (record.length > recordSize) throw new Error('A push is one record.');
  const combined = hmac(authSecret, receiver.computeSecret(senderKey));
  const secret = hmac(salt, hmac(combined, 'WebPush: info\0', receiver.getPublicKey(), senderKey, [1]));
  const key = hmac(secret, 'Content-Encoding: aes128gcm\0', [1]).subarray(0, 16);
  const nonce = hmac(secret, 'Content-Encoding: nonce\0', [1]).subarray(0, 12);
  const decipher = createDecipheriv('aes-128-gcm', key, nonce).setAuthTag(record.subarray(-16));
  const padded = Buffer.concat([decipher.update(record.subarray(0, -16)), decipher.final()]);
  const end = padded.findLastIndex((byte) => byte !== 0);
  if (padded[end] !== 2) throw new Error('The last record ends with a 2.');
  return padded.subarray(0, end).toString();
}

/** RFC 8292: a token for this service, good for at most a day, under the key that the device subscribed to. */
function isVouchedFor(authorization = '', origin, serverKey) {
  const [, signed, signature, k] =
    /^vapid t=([\w-]+\.[\w-]+)\.([\w-]+), ?k=([\w-]+)$/.exec(authorization) ?? [];
  if (k !== serverKey) return false;
  const [x, y] = [1, 33].map((at) =>
    bytes(k)
      .subarray(at, at + 32)
      .toString('base64url'),
  );
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const { aud, exp, sub } = JSON.parse(bytes(signed.split('.')[1]).toString());
  const left = exp - Date.now() / 1000;
  const holds = aud === origin && left > 0 && left <= 86_400 && /^(https|mailto):/.test(sub);
  return holds && verify('sha256', Buffer.from(signed), { key, dsaEncoding: 'ieee-p1363' }, bytes(signature));
}

/** A stand-in for a push service (RFC 8030) and the browsers behind it. */
export async function startPushService() {
  const devices = new Map();
  const server = createServer(async (request, response) => {
    const [device, body, { headers }] = [devices.get(request.url), await buffer(request), request];
    if (!device) return response.writeHead(404).end();
    device.tries += 1;
    if (!isVouchedFor(headers.authorization, origin, device.serverKey)) return response.writeHead(403).end();
    if (
      !/^\d+$/.test(String(headers.ttl)) ||
      headers['content-encoding'] !== 'aes128gcm' ||
      body.length > 4096
    )
      return response.writeHead(400).end();
    if (device.status === 201)
      device.pushes.push({
        ttl: Number(headers.ttl),
        ...JSON.parse(decryptPush(body, device.pair, device.auth)),
      });
    return response.writeHead(device.status).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const origin = `http://${host}`;
  return {
    host,
    /** Set its `status` to have the service answer otherwise. */
    subscribe(serverKey: string) {
      const [pair, auth, path] = [
        createECDH('prime256v1'),
        randomBytes(16),
        `/${randomBytes(12).toString('hex')}`,
      ];
      const keys = { p256dh: pair.generateKeys('base64url'), auth: auth.toString('base64url') };
      const subscription = { endpoint: origin + path, keys };
      const device = { pair, auth, serverKey, subscription, status: 201, tries: 0, pushes: [] };
      devices.set(path, device);
      return device;
    },
    close: () => void server.close(),
  };
}
