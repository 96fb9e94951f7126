import { MessagePort } from 'node:worker_threads';

/* Calls between two threads. Arguments and values are copied, and an argument that is a port is moved. */

type Methods<Of> = { [Name in keyof Of]: (...args: never[]) => unknown };

export type Remote<Of extends Methods<Of>> = <Name extends keyof Of & string>(
  name: Name,
  ...args: Parameters<Of[Name]>
) => Promise<Awaited<ReturnType<Of[Name]>>>;

interface Call {
  id: number;
  name: string;
  args: unknown[];
}

/** A copy of an error keeps its message and its stack, and would lose its `code`. */
type Answer = { id: number } & (
  { value: unknown } | { failure: { message: string; stack?: string; code?: unknown } }
);

export function answerCalls<Of extends Methods<Of>>(port: MessagePort, methods: Of): void {
  port.on('message', async ({ id, name, args }: Call) => {
    try {
      port.postMessage({ id, value: await methods[name as keyof Of](...(args as never[])) });
    } catch (thrown) {
      const { message = String(thrown), stack, code } = (thrown ?? {}) as NodeJS.ErrnoException;
      port.postMessage({ id, failure: { message, stack, code } });
    }
  });
}

/** Calls fail once the port has closed, as it does when the other thread ends. */
export function callsTo<Of extends Methods<Of>>(port: MessagePort): Remote<Of> {
  const waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  const ended = () => new Error('Connection terminated: the other thread has ended.');
  let [lastId, isClosed] = [0, false];
  port.on('message', (answer: Answer) => {
    const call = waiting.get(answer.id);
    waiting.delete(answer.id);
    if ('value' in answer) call?.resolve(answer.value as never);
    else call?.reject(Object.assign(new Error(answer.failure.message), answer.failure));
  });
  port.once('close', () => {
    isClosed = true;
    for (const { reject } of waiting.values()) reject(ended());
  });
  return (name, ...args) =>
    new Promise((resolve, reject) => {
      const ports = (args as unknown[]).filter((arg) => arg instanceof MessagePort);
      if (isClosed) {
        // Their other ends would wait for ever, and hold the process open.
        for (const unsent of ports) unsent.close();
        throw ended();
      }
      port.postMessage({ id: ++lastId, name, args }, ports);
      waiting.set(lastId, { resolve, reject });
    });
}
