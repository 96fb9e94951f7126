import { existsSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { Gate } from '@/lib/runtime/gate';
import { setConsoleEnvironment } from '@/lib/settings/console-environment';
import { packagePath } from '@/lib/settings/package-path';

export function requireBuiltConsole(): void {
  if (!existsSync(packagePath('.next/BUILD_ID')))
    throw new Error('The console is not built. Run `npm run build`.');
}

/**
 * The built console, or with `liveServer` its sources, sending edits to browsers through that server.
 * Next is loaded with the first page, so a node that only serves agents never pays for it.
 */
export function consoleOf(gate: Gate, localUrl: string, liveServer?: Server): RequestListener {
  let started: ReturnType<typeof startNext> | undefined;
  return (request, response) => {
    (started ??= startNext(gate, localUrl, liveServer))
      .then((handle) => handle(request, response))
      .catch((err: unknown) => {
        gate.logger.error({ err }, 'The console failed to answer.');
        response.destroy();
      });
  };
}

/** It is bundled apart from this code, so it finds the gate on `globalThis`. */
async function startNext(gate: Gate, localUrl: string, liveServer?: Server) {
  Object.assign(globalThis, { [Symbol.for('trisluice.gate')]: gate });
  setConsoleEnvironment(gate.publicUrl, liveServer ? 'development' : 'production');
  const { default: next } = await import('next');
  const { hostname, port } = new URL(localUrl);
  const app = next({
    dir: packagePath(),
    dev: liveServer !== undefined,
    turbopack: true,
    hostname,
    port: Number(port || 80),
    // Next takes every `Upgrade` request of the server that it is given, and some API clients offer h2c.
    httpServer: liveServer ?? createServer(),
  });
  await app.prepare();
  return app.getRequestHandler();
}
