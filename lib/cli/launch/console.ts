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
 * Starts Next on the built console, or with `liveServer` on its sources, sending edits to browsers through that server.
 * It is bundled apart from this code, so it finds the gate on `globalThis`.
 */
export async function startConsole(
  gate: Gate,
  localUrl: string,
  liveServer?: Server,
): Promise<RequestListener> {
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

  const handle = app.getRequestHandler();
  return (request, response) => {
    handle(request, response).catch((err: unknown) => {
      gate.logger.error({ err }, 'The console failed to answer.');
      response.destroy();
    });
  };
}
