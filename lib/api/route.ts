import type { z } from 'zod';
import type { Json } from '@/lib/core/json';
import type { Agent, Staff } from '@/lib/domain/permissions';
import type { Wait } from '@/lib/runtime/await-step';
import type { Gate } from '@/lib/runtime/gate';

type PathNames<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | PathNames<Rest>
  : Path extends `${string}:${infer Name}`
    ? Name
    : never;

export interface Asked<Who, Path = string> {
  gate: Gate;
  who: Who;
  path: Record<PathNames<Path>, string>;
  /** These two are not validated: the service parses them. */
  query: Record<string, string>;
  body: Json;
  wait: Wait;
  headers: Headers;
}

interface Description<Path> {
  method: 'GET' | 'POST' | 'DELETE';
  /** Under `/api/v1`, with `:name` for each variable part. */
  path: Path;
  summary: string;
  /** For the OpenAPI document: the schema with which the service parses the body, or a GET's query, and the answer's. */
  input?: z.ZodType;
  output?: z.ZodType;
  /** It takes `?wait=SECONDS`. */
  waits?: true;
}

interface AgentOptions<Path = string> {
  /** It answers a person's token, or the operator's, at the same address. */
  forStaff?(asked: Asked<Staff, Path>): Promise<unknown>;
  /** The service checks the key itself, with its append or its read, so a cached key will do here. */
  checksKey?: boolean;
  /** The body holds a tool's result, which is never refused for its numbers or characters. */
  carriesResult?: boolean;
  /** It stands in for a model's provider: `body` is the text as it came, and an error is one that its clients read. */
  relays?: boolean;
}

interface StaffOptions {
  /** The operator may name a tenant that does not exist yet, or none. */
  anyTenant?: boolean;
  /** It is light, and must not wait for heavy work. So the thread that judges calls answers it. */
  urgent?: true;
}

export type Route = Description<string> &
  (
    | ({ caller: 'agent'; handle(asked: Asked<Agent>): Promise<unknown> } & AgentOptions)
    | ({ caller: 'staff'; handle(asked: Asked<Staff>): Promise<unknown> } & StaffOptions)
  );

/** A route for agent keys. What `handle` returns is the JSON answer, unless it is a `Response`. */
export function agentRoute<Path extends string>(
  route: Description<Path> & AgentOptions<Path> & { handle(asked: Asked<Agent, Path>): Promise<unknown> },
): Route {
  return { ...route, caller: 'agent' } as Route;
}

/** A route for people's tokens and the operator's. */
export function staffRoute<Path extends string>(
  route: Description<Path> & StaffOptions & { handle(asked: Asked<Staff, Path>): Promise<unknown> },
): Route {
  return { ...route, caller: 'staff' } as Route;
}
