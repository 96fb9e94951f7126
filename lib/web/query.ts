import { ERROR_STATUS } from '@/lib/core/errors';
import type { Person } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { act } from './act';

type Input = Record<string, string>;

/** A GET route for `getJson`. Its input is the query string, with the route's own parameters over it. */
export function query<Value>(read: (gate: Gate, person: Person, input: Input) => Promise<Value>) {
  return async (request: Request, context: { params: Promise<object> }): Promise<Response> => {
    const input = { ...Object.fromEntries(new URL(request.url).searchParams), ...(await context.params) };
    const result = await act((gate, person) => read(gate, person, input));
    return Response.json(result, {
      status: result.ok ? 200 : ERROR_STATUS[result.code],
      headers: { 'Cache-Control': 'no-store' },
    });
  };
}
