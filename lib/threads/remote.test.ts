import { once } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { expect, it } from 'vitest';
import { answerCalls, callsTo } from './remote';

it('a failure keeps its code, and once the other side has ended no call or port is left waiting', async () => {
  const { port1, port2 } = new MessageChannel();
  answerCalls(port2, {
    fail: () => Promise.reject(Object.assign(new Error('No.'), { code: 'forbidden' })),
    end: () => new Promise(() => port2.close()),
  });
  const call = callsTo(port1);
  await expect(call('fail')).rejects.toMatchObject({ message: 'No.', code: 'forbidden' });
  await expect(call('end')).rejects.toThrow('has ended');

  const unsent = new MessageChannel();
  const closed = once(
    unsent.port1.on('message', () => undefined),
    'close',
  );
  await expect(call('fail', unsent.port2)).rejects.toThrow('has ended');
  await closed;
});
