import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';

/** What the two stand-ins share: an HTTP API, and sockets that each need a ticket from it. */
export async function startService(answer, onSocket) {
  const tickets = new Set();
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const [status, body, headers] =
      service.trouble ?? answer({ ...request, headers: request.headers, url, body: await text(request) });
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  const sockets = new WebSocketServer({
    server,
    verifyClient: ({ req }) => tickets.delete(new URL(req.url, 'ws://any').searchParams.get('ticket')),
  }).on('connection', onSocket);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  let issued = 0;
  const service = {
    port: server.address().port,
    sockets: sockets.clients,
    /** An answer to give to every request. */
    trouble: undefined,
    /** Another host for the socket than the API's own. */
    socketHost: undefined,
    socketUrl(api: URL, query = '') {
      tickets.add(String(++issued));
      return `ws://${service.socketHost ?? api.host}/link?${query}ticket=${issued}`;
    },
    /** A service sends each event to any one of an app's connections. */
    anySocket: () => [...sockets.clients][Math.floor(Math.random() * sockets.clients.size)],
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
  return service;
}
