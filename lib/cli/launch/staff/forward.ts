import { type IncomingMessage, request as send, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { refuse } from '@/lib/cli/launch/refuse';

/** These are of one connection, and each side has its own. */
const OWN_HEADERS = /^(connection|keep-alive|upgrade|expect)$/i;

function headersOf({ rawHeaders }: IncomingMessage, ...without: RegExp[]): string[] {
  return rawHeaders.filter((_, at) => !without.some((names) => names.test(rawHeaders[at - (at % 2)] ?? '')));
}

/** Passes a request on as it comes, and its answer back. If either side leaves, so does the other. */
export function forward(request: IncomingMessage, response: ServerResponse, connect: () => Duplex): void {
  const headers = [...headersOf(request, OWN_HEADERS), 'Connection', 'close'];
  const onward = send({ method: request.method, path: request.url, headers, createConnection: connect });
  onward.on('response', (answer) => {
    response.writeHead(answer.statusCode ?? 500, headersOf(answer, OWN_HEADERS, /^transfer-encoding$/i));
    answer.on('error', () => response.destroy()).pipe(response);
  });
  onward.on('error', () => {
    if (!response.headersSent)
      refuse(response, 'unavailable', 'The server failed. Send the same request again shortly.');
  });
  response.once('close', () => {
    // A refusal may come before the whole body has.
    request.unpipe(onward).resume();
    onward.destroy();
  });
  request.pipe(onward);
}

/** The same for a WebSocket, on which Next sends edits to browsers in development. */
export function forwardUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer, onward: Duplex): void {
  const headers = request.rawHeaders.map((part, at) => (at % 2 === 0 ? `${part}: ` : `${part}\r\n`));
  onward.write(`${request.method} ${request.url} HTTP/1.1\r\n${headers.join('')}\r\n`, 'latin1');
  onward.write(head);
  const end = () => [socket, onward].forEach((side) => side.destroy());
  for (const side of [socket, onward]) side.on('error', end).on('close', end);
  socket.pipe(onward).pipe(socket);
}
