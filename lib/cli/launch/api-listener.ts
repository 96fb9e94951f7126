import { getRequestListener } from '@hono/node-server';
import { createApi } from '@/lib/api/app';
import type { Gate } from '@/lib/runtime/gate';

const API_PATH = /^\/(api\/(v1|health|metrics|oauth)|\.well-known)($|[/?])/;

export const isApiPath = (path = '/') => API_PATH.test(path);

// Next and the MCP libraries rely on the global `Request` and `Response` being Node's.
export const listenerOf = (answer: Parameters<typeof getRequestListener>[0]) =>
  getRequestListener(answer, { overrideGlobalObjects: false });

export const apiOf = (gate: Gate, operatorToken: string) =>
  listenerOf(createApi(gate, { operatorToken }).fetch);
