import { z } from 'zod';
import { CHANNELS } from '@/lib/domain/watch/channel-kinds';
import { channelSettings, checkSettings, NOT_AN_APP } from '@/lib/domain/watch/channel-settings';
import { INLINE_CREDENTIAL } from './credentials/references';
import { name, text } from './fields';
import { type Problem, problemAt } from './problems';

const credential = z.strictObject({ credential: name });

export const channelSchema = z.strictObject({
  ...channelSettings.pick({ name: true, kind: true }).shape,
  url: text.max(2_000).optional(),
  // Text is let through, since the refusal of a wrong type would quote it.
  secret: z.union([text, credential]).optional(),
  app: z.union([text, credential]).optional(),
  ...channelSettings.omit({ name: true, kind: true }).shape,
});
export type ChannelEntry = z.output<typeof channelSchema>;

const STAND_IN = 'credential-stand-in';
const AS_CREDENTIAL = 'is a secret; write { credential: NAME }, and store it with "trisluice credential set"';

/** With its holes, and for an app that names none, its service's. */
export const urlOf = ({ kind, url }: ChannelEntry) => url ?? CHANNELS[kind].app?.url ?? '';
const plainUrlOf = (channel: ChannelEntry) => urlOf(channel).replace(INLINE_CREDENTIAL, STAND_IN);

/** No credential can change it. */
export function originOf(channel: ChannelEntry): string {
  const { protocol, host } = new URL(plainUrlOf(channel));
  return `${protocol}//${host}`;
}

export function credentialsOfChannel(channel: ChannelEntry): string[] {
  const inline = Array.from(urlOf(channel).matchAll(INLINE_CREDENTIAL), ([, named = '']) => named);
  const whole = [channel.secret, channel.app].flatMap((one) =>
    typeof one === 'object' ? one.credential : [],
  );
  return [...new Set([...inline, ...whole])];
}

function urlFault(channel: ChannelEntry): string | false {
  const { mails, app, secretUrl } = CHANNELS[channel.kind];
  const plain = plainUrlOf(channel);
  if (!URL.canParse(plain) || /[\s\\{}]/.test(plain) || !new URL(plain).host)
    return 'is not a valid URL; a hole here is {credential:NAME}';
  const { host, username, password } = new URL(plain);
  const hasHole = plain !== urlOf(channel);
  if (host.includes(STAND_IN)) return 'must not have a hole in its host or port';
  if (!mails && (username || password)) return 'must not hold a user name or password';
  if (password && password !== STAND_IN) return 'must have {credential:NAME} in place of its password';
  if (app && hasHole) return 'cannot hold a credential for a chat app';
  return secretUrl === true && !hasHole && 'must have {credential:NAME} in place of its secret part';
}

export function checkChannel(channel: ChannelEntry): Problem[] {
  const { kind, url, secret, app: id, to } = channel;
  const { mails = false, app, secret: signs } = CHANNELS[kind];
  const isApp = app !== undefined;
  const keys = [
    { key: 'url', given: url, taken: true, needed: !isApp },
    { key: 'secret', given: secret, taken: signs !== undefined, needed: isApp || signs === 'made' },
    { key: 'from', given: channel.from, taken: mails, needed: mails },
    { key: 'to', given: to?.[0], taken: mails, needed: mails },
    { key: 'app', given: id, taken: isApp, needed: isApp },
    { key: 'chat', given: channel.chat, taken: isApp, needed: isApp },
  ];
  const ofSettings = checkSettings(channel);
  const isUrlJudged = url === undefined || ofSettings.some(({ path }) => path[0] === 'url');
  const idFault =
    app && typeof id === 'string' && (app.isIdSecret ? AS_CREDENTIAL : !app.id.test(id) && NOT_AN_APP);
  return [
    ...keys.flatMap(({ key, given, taken, needed }) =>
      problemAt(
        [key],
        given ? !taken && `is not for a channel of the kind ${kind}` : needed && 'is required',
      ),
    ),
    ...ofSettings,
    ...problemAt(['url'], !isUrlJudged && urlFault(channel)),
    ...problemAt(['secret'], typeof secret === 'string' && AS_CREDENTIAL),
    ...problemAt(['app'], idFault),
  ];
}
