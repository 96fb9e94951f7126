import { ERROR_STATUS } from '@/lib/core/errors';
import type { Person } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { act } from './act';

type Input = Record<string, string>;

type Read<Value> = (gate: Gate, person: Person, input: Input) => Promise<Value>;

const UNCACHED = { 'Cache-Control': 'no-store' };

function route<Value>(read: Read<Value>, answer: (value: Value) => Response) {
  return async (request: Request, context: { params: Promise<object> }): Promise<Response> => {
    const input = { ...Object.fromEntries(new URL(request.url).searchParams), ...(await context.params) };
    const result = await act((gate, person) => read(gate, person, input));
    return result.ok
      ? answer(result.value)
      : Response.json(result, { status: ERROR_STATUS[result.code], headers: UNCACHED });
  };
}

/** A GET route for `getJson`. Its input is the query string, with the route's own parameters over it. */
export function query<Value>(read: Read<Value>) {
  return route(read, (value) => Response.json({ ok: true, value }, { headers: UNCACHED }));
}

/** The same, for a file that the browser saves under the name that its link gives. */
export function download(read: Read<object>) {
  return route(read, (value) =>
    value instanceof Response
      ? value
      : Response.json(value, { headers: { ...UNCACHED, 'Content-Disposition': 'attachment' } }),
  );
}
