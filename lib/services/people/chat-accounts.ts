import { uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { hashSecret } from '@/lib/auth/secrets';
import { serviceOf } from '@/lib/channels/app';
import type { AppKind } from '@/lib/domain/watch/channel-kinds';
import { GateError } from '@/lib/core/errors';
import { randomHex } from '@/lib/core/ids';
import { parseInput } from '@/lib/core/parse-input';
import { searchText } from '@/lib/core/wire';
import type { Transaction } from '@/lib/db/database';
import type { Channel } from '@/lib/db/generated/client';
import type { AdminEvent } from '@/lib/domain/admin-events';
import { actorOf } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { addressOf } from '@/lib/runtime/deliver';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';
import { chatWords } from '@/lib/views/watch/chat-words';

const CODE = /\blink-[\da-f]{32}\b/;
const CODE_MS = 10 * 60_000;
const Named = z.strictObject({ service: searchText });

export interface ChatAccountItem {
  service: string;
  kind: AppKind;
  host: string;
  account?: string;
  linked_at?: string;
}

async function servicesOf(gate: Gate, tenant_id: string, app_key?: string | null) {
  const channels = await gate.db.prisma.channel.findMany({
    where: { tenant_id, app_key: app_key ?? { not: null } },
  });
  return channels.flatMap((channel) => {
    const address = addressOf(gate, channel);
    return address ? { service: serviceOf(channel.kind as AppKind, address), locale: channel.locale } : [];
  });
}

/** The chat services that the tenant uses or that this person is linked to, each with their account there. */
export const listChatAccounts = service('person', async (gate, person): Promise<ChatAccountItem[]> => {
  const links = await gate.db.prisma.chatAccount.findMany({
    where: { tenant_id: person.tenantId, user_id: person.userId },
  });
  const known = uniqBy([...(await servicesOf(gate, person.tenantId)), ...links], (one) => one.service);
  return known.map(({ service }) => {
    const [kind, url = ''] = service.split(' ');
    const link = links.find((one) => one.service === service);
    return {
      service,
      kind: kind as AppKind,
      host: new URL(url).host,
      account: link?.account,
      linked_at: link?.linked_at.toISOString(),
    };
  });
});

/** The account that sends this code to the app is linked. It comes from the console, so no link in a chat can trick anyone into that. */
export const createChatCode = service({ person: 'decide' }, async (gate, person, input: unknown) => {
  const { service } = parseInput(Named, input);
  if (!(await servicesOf(gate, person.tenantId)).some((one) => one.service === service))
    throw new GateError('not_found', 'No channel uses that chat service.');
  const secret = `link-${randomHex(16)}`;
  const key = { tenant_id: person.tenantId, user_id: person.userId };
  const row = {
    service,
    secret_hash: hashSecret(secret),
    expires_at: new Date(gate.clock.now() + CODE_MS),
    given_by: person.signIn?.given_by ?? null,
    given_at: person.signIn?.given_at ?? null,
  };
  await gate.db.prisma.chatCode.upsert({
    where: { tenant_id_user_id: key },
    create: { ...key, ...row },
    update: row,
  });
  return { secret };
});

/** What the app answers to a direct message. To one that holds no code, it says nothing. */
export async function linkByCode(
  gate: Gate,
  heardOn: Channel,
  account: string,
  text: string,
): Promise<string | undefined> {
  const [secret] = CODE.exec(text) ?? [];
  if (!secret) return undefined;
  const valid = { secret_hash: hashSecret(secret), expires_at: { gt: new Date(gate.clock.now()) } };
  const code = await gate.db.prisma.chatCode.findFirst({ where: valid });
  const app =
    code &&
    (await servicesOf(gate, code.tenant_id, heardOn.app_key)).find((one) => one.service === code.service);
  const person = code && (await gate.authorities.current(code.tenant_id)).people.get(code.user_id);
  const words = chatWords((app ?? heardOn).locale);
  if (!app || !person) return words.badCode;

  const { tenant_id, user_id, service, given_by, given_at } = code;
  return changeTenant(gate, { tenantId: tenant_id, actor: actorOf(person) }, async (tx, linked_at) => {
    if (await tx.chatAccount.count({ where: { tenant_id, service, account, user_id: { not: user_id } } }))
      return { events: [], value: words.taken };
    if ((await tx.chatCode.deleteMany({ where: valid })).count === 0)
      return { events: [], value: words.badCode };
    const [key, row] = [
      { tenant_id, user_id, service },
      { account, linked_at, given_by, given_at },
    ];
    await tx.chatAccount.upsert({
      where: { tenant_id_user_id_service: key },
      create: { ...key, ...row },
      update: row,
    });
    return {
      events: [{ event_type: 'chat_linked', payload: { user_id, email: person.email, service, account } }],
      value: words.linked(person.email, tenant_id),
    };
  });
}

export const unlinkChatAccount = service('person', (gate, person, input: unknown) => {
  const where = { tenant_id: person.tenantId, user_id: person.userId, ...parseInput(Named, input) };
  return changeTenant(gate, { tenantId: person.tenantId, actor: actorOf(person) }, async (tx) => ({
    events: await dropChatAccounts(tx, where, person.email),
    value: {},
  }));
});

export async function dropChatAccounts(
  tx: Transaction,
  where: { tenant_id: string; user_id: string; service?: string },
  email: string,
): Promise<AdminEvent[]> {
  const links = await tx.chatAccount.findMany({ where });
  await tx.chatAccount.deleteMany({ where });
  await tx.chatCode.deleteMany({ where });
  return links.map(({ user_id, service, account }) => ({
    event_type: 'chat_unlinked',
    payload: { user_id, email, service, account },
  }));
}
