import { GateError } from '@/lib/core/errors';
import type { Json } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import { keepsSpelling, parseJsonLeniently } from '@/lib/core/parse-json';
import type { Tokens } from '@/lib/core/wire-records';
import { maskJson } from '@/lib/domain/config/credentials/mask';
import { responseOf, type ModelAnswer } from '@/lib/domain/models/answer';
import { AnswerReader } from '@/lib/domain/models/dialects';
import type { Dialect } from '@/lib/domain/models/endpoints';
import type { ModelReply } from './models';

export type Keep = (answer: ModelAnswer, tokens: Tokens, failed: boolean) => Promise<unknown>;

/** How long to wait, and what is left of a rate, hold only for now. */
const LASTING = /request-id$|^x-should-retry$|^x-reasoning-included$/;

export function headOf({ status, headers }: ModelReply): ModelAnswer {
  const lasting = Object.entries(headers).filter(([name]) => LASTING.test(name));
  return { status, ...(lasting.length > 0 && { headers: Object.fromEntries(lasting) }) };
}

function parsed(text: string): Json | undefined {
  try {
    return parseJsonLeniently(text);
  } catch {
    return undefined;
  }
}

async function textOf({ chunks }: ModelReply): Promise<string> {
  let [text, bytes] = ['', 0];
  try {
    for await (const chunk of chunks) {
      if ((bytes += Buffer.byteLength(chunk)) > LIMITS.modelAnswerBytes) break;
      text += chunk;
    }
  } catch {
    throw new GateError('upstream_failed', 'The provider’s answer broke off.');
  }
  if (bytes <= LIMITS.modelAnswerBytes) return text;
  const most = `${LIMITS.modelAnswerBytes / 2 ** 20} MB`;
  throw new GateError('upstream_failed', `The provider’s answer is over ${most}. Ask for it as a stream.`);
}

export async function relayWhole(reply: ModelReply, keep: Keep, dialect?: Dialect): Promise<Response> {
  const { status, headers, mask } = reply;
  const given = await textOf(reply);
  const value = parsed(given);
  const text = value === undefined ? mask(given) : maskJson(mask, given);
  const json = text === given ? value : parsed(text);
  const reader = dialect && new AnswerReader(dialect);
  reader?.read(value);
  const answer = {
    ...headOf(reply),
    json,
    text: json !== undefined && keepsSpelling(text) ? undefined : text,
  };
  await keep(answer, reader?.tokens ?? {}, status >= 300 || Boolean(reader?.failed));
  // A client parses only what is called JSON, and some servers do not call it that.
  const { 'content-type': _type, ...others } = headers;
  return responseOf({ status, json, text, headers: json === undefined ? headers : others });
}
