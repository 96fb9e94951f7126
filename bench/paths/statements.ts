import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';

/** PostgreSQL ends its answer to each statement with this: ReadyForQuery. */
const READY = Buffer.from('Z\0\0\0\x05', 'latin1');

/** A way to the database that counts the statements which pass. It slows them, so no rate is taken through it. */
export async function countingRelay(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const to = { host: url.hostname, port: Number(url.port || 5432), noDelay: true };
  let count = 0;
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect(to).on('data', (bytes: Buffer) => {
      for (let at = bytes.indexOf(READY); at >= 0; at = bytes.indexOf(READY, at + 1)) count += 1;
    });
    client.pipe(database).pipe(client);
    for (const socket of [client, database]) socket.on('error', () => (client.destroy(), database.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url: url.href, count: () => count, close: () => void server.close() };
}
