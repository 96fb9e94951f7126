import type { JsonObject } from '@/lib/core/json';
import { SECRET_NAME } from '@/lib/domain/config/credentials/references';
import { templateParts } from '@/lib/domain/policy/template';
import type { Config, Context, NamedValues } from './schema';

export const MASKED = '••••••';

/** The members of a server, a channel or a tool's executor, in which a secret can be written. */
interface Holder {
  env?: NamedValues;
  headers?: NamedValues;
  command?: string[];
  url?: string;
  lookup_url?: string;
}

const QUOTED = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;
const URL_PASSWORD = /(?<=:\/\/[^\s/:@]{0,256}:)[^\s/@]+(?=@)/g;
/** `NAME=VALUE`, in a query or an argument. A value with a hole is the call's own. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)=([^\s&#{]+)(?=$|[\s&#])/g;

const namesSecret = (name: string) => SECRET_NAME.test(name) || /^-*(key|sig|signature)$/i.test(name);

/** A header's holes stay, because they say what is sent, and a verdict can rest on that. */
function maskTemplate(text: string): string {
  return templateParts(text)
    .map((part) => (typeof part === 'string' ? MASKED : `{{${part.hole.replace(QUOTED, `'${MASKED}'`)}}}`))
    .join('');
}

function maskValues(values: NamedValues, mask: (text: string) => string): NamedValues {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, typeof value === 'string' ? mask(value) : value]),
  );
}

function maskWithin(text: string): string {
  return text
    .replace(URL_PASSWORD, MASKED)
    .replace(ASSIGNMENT, (whole, name: string) => (namesSecret(name) ? `${name}=${MASKED}` : whole));
}

function maskArgument(word: string, at: number, words: string[]): string {
  const option = words[at - 1] ?? '';
  const isValue = /^--?[\w-]+$/.test(option) && namesSecret(option) && !/^-|\{\{/.test(word);
  return isValue ? MASKED : maskWithin(word);
}

function maskHolder<Entry extends object>(entry: Entry, maskHeader: (text: string) => string): Entry {
  const { env, headers, command, url, lookup_url } = entry as Holder;
  return {
    ...entry,
    ...(env && { env: maskValues(env, () => MASKED) }),
    ...(headers && { headers: maskValues(headers, maskHeader) }),
    ...(command && { command: command.map(maskArgument) }),
    ...(url && { url: maskWithin(url) }),
    ...(lookup_url && { lookup_url: maskWithin(lookup_url) }),
  };
}

function maskContext<Entry extends object>(entry: Entry): Entry {
  const { start, models } = entry as Partial<Context>;
  const masked = (place: { url: string }) => ({ ...place, url: maskWithin(place.url) });
  const providers = Object.entries(models ?? {}).map(([name, provider]) => [name, masked(provider)]);
  return {
    ...entry,
    ...(start && { start: masked(start) }),
    ...(models && { models: Object.fromEntries(providers) as Context['models'] }),
  };
}

/** An entry for those who do not configure. The name of a credential is no secret, and stays. */
export function maskEntry<Entry extends object>(kind: string, entry: Entry): Entry {
  if (kind === 'server' || kind === 'channel') return maskHolder(entry, () => MASKED);
  if (kind === 'context') return maskContext(entry);
  if (kind !== 'tool' || !('executor' in entry)) return entry;
  return { ...entry, executor: maskHolder(entry.executor as object, maskTemplate) };
}

export function maskConfig(config: Config): Config {
  return {
    ...config,
    servers: config.servers.map((server) => maskEntry('server', server)),
    tools: config.tools.map((tool) => maskEntry('tool', tool)),
    contexts: config.contexts.map(maskContext),
    ...(config.channels && { channels: config.channels.map((channel) => maskEntry('channel', channel)) }),
  };
}

/** Whether it was copied from a masked view, and so would put the mask in a value's place. */
export function holdsMask(kind: string, entry: JsonObject | null): boolean {
  const maskable = kind === 'server' ? entry : [entry?.url, entry?.executor, entry?.start, entry?.models];
  return JSON.stringify(maskable).includes(MASKED);
}
