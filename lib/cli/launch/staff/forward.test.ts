import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { MessageChannel } from 'node:worker_threads';
import { expect, it, onTestFinished } from 'vitest';
import { PortSocket } from '@/lib/threads/port-socket';
import { forward } from './forward';

/** `listener` stands behind a port, as the staff thread's does. `end` is that thread's end. */
async function behindPort(listener) {
  const [inner, ports] = [createServer(listener), []];
  function connect() {
    const { port1, port2 } = new MessageChannel();
    ports.push(port2);
    inner.emit('connection', new PortSocket(port2));
    return new PortSocket(port1);
  }
  const outer = createServer((request, response) => forward(request, response, connect));
  await once(outer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => outer.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${outer.address().port}`,
    end: () => ports.forEach((port) => port.close()),
  };
}

it('a large body goes there and back unchanged, with each cookie', async () => {
  const { url } = await behindPort((request, response) => {
    response.writeHead(201, {
      'set-cookie': ['a=1', 'b=2'],
      'x-seen': `${request.url} ${request.headers.host}`,
    });
    request.pipe(response);
  });
  const body = randomBytes(3_000_000);
  const answer = await fetch(`${url}/path?q=1`, { method: 'POST', body });
  expect([answer.status, answer.headers.getSetCookie()]).toEqual([201, ['a=1', 'b=2']]);
  expect(answer.headers.get('x-seen')).toBe(`/path?q=1 ${new URL(url).host}`);
  expect(body.equals(Buffer.from(await answer.arrayBuffer()))).toBe(true);
});

it('a refusal that comes before the whole body has is still heard', async () => {
  const { url } = await behindPort((_, response) => response.writeHead(413).end('Too large.'));
  const answer = await fetch(url, { method: 'POST', body: Buffer.alloc(8_000_000) });
  expect([answer.status, await answer.text()]).toEqual([413, 'Too large.']);
});

it('an answer is ended when its reader leaves', async () => {
  let closed;
  const { url } = await behindPort((_, response) => {
    closed = once(response, 'close').then(() => response.writableEnded);
    response.write('first');
  });
  await (await fetch(url)).body.cancel();
  expect(await closed).toBe(false);
});

it('if the thread ends before it answers, the caller is told to try again', async () => {
  const { url, end } = await behindPort(() => end());
  expect(await (await fetch(url)).json()).toMatchObject({ status: 503, code: 'unavailable' });
});

it('if the thread ends in the middle, the answer does not pass for whole', async () => {
  const { url, end } = await behindPort((_, response) => response.write('first'));
  const answer = await fetch(url);
  end();
  await expect(answer.text()).rejects.toThrow();
});
