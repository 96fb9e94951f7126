import { z } from 'zod';
import { hasRecentSso } from '@/lib/auth/authenticate';
import { type Press, type PressAnswer, serviceOf } from '@/lib/channels/app';
import type { AppKind } from '@/lib/domain/watch/channel-kinds';
import { type ErrorCode, isGateError } from '@/lib/core/errors';
import { id } from '@/lib/core/wire';
import type { Channel } from '@/lib/db/generated/client';
import type { Person } from '@/lib/domain/permissions';
import { addressOf } from '@/lib/runtime/deliver';
import type { Gate } from '@/lib/runtime/gate';
import { decideAsShown } from '@/lib/services/review/decide-as-shown';
import { requestMessage, whyLinkOnly } from '@/lib/views/watch/chat-message';
import { chatWords, type ChatWords } from '@/lib/views/watch/chat-words';
import { readForChat } from './read-request';

/** A press is remembered for longer than it is taken, whichever way the service's clock is off. */
export const PRESS_MS = { taken: 5 * 60_000, remembered: 60 * 60_000 };

const Choice = z.object({
  kind: z.enum(['approve', 'reject']),
  approval_id: id,
  action_hash: z.string().max(100),
});

const REFUSALS: Partial<Record<ErrorCode, keyof ChatWords['refused']>> = {
  approval_closed: 'closed',
  already_voted: 'voted',
  not_eligible: 'barred',
  forbidden: 'barred',
  action_mismatch: 'changed',
  wrong_state: 'changed',
};

/** A press that was refused is used up too, or it could be played again once its person may decide. */
async function isFresh(gate: Gate, tenant_id: string, press: Press): Promise<boolean> {
  const now = gate.clock.now();
  const data = { tenant_id, id: press.id, heard_at: new Date(now) };
  const { count } = await gate.db.prisma.chatPress.createMany({ data, skipDuplicates: true });
  return count === 1 && Math.abs(now - press.atMs) <= PRESS_MS.taken;
}

async function personBehind(gate: Gate, channel: Channel, account: string): Promise<Person | undefined> {
  const [{ tenant_id }, address] = [channel, addressOf(gate, channel)];
  const service = address && serviceOf(channel.kind as AppKind, address);
  const link =
    service && (await gate.db.prisma.chatAccount.findFirst({ where: { tenant_id, service, account } }));
  if (!link) return undefined;
  const person = (await gate.authorities.current(tenant_id)).people.get(link.user_id);
  const given = { given_by: link.given_by ?? undefined, given_at: link.given_at?.toISOString() };
  return person && { ...person, signIn: { by: 'chat', account: `${channel.kind} ${account}`, ...given } };
}

/** `heardOn` is one of the channels that share the connection. The press belongs to whichever posted its message. */
export async function takePress(gate: Gate, heardOn: Channel, press: Press): Promise<PressAnswer> {
  const { prisma } = gate.db;
  const app_key = heardOn.app_key ?? '';
  const { data: choice } = Choice.safeParse(press.value);
  const where = { app_key, ref: press.ref, approval_id: choice?.approval_id };
  const posted = choice && (await prisma.chatMessage.findFirst({ where }));
  const channel =
    posted &&
    (await prisma.channel.findFirst({
      where: { tenant_id: posted.tenant_id, name: posted.channel, app_key },
    }));
  const words = chatWords((channel ?? heardOn).locale);
  const refuse = (text: string) => ({ ok: false, text: `${text} ${words.nothingDecided}` });
  if (!choice || !channel) return refuse(words.refused.unknown);
  if (!(await isFresh(gate, channel.tenant_id, press))) return refuse(words.refused.late);
  const person = await personBehind(gate, channel, press.account);
  if (!person) return refuse(words.refused.unlinked);
  if (!(await hasRecentSso(gate, person))) return refuse(words.refused.sso);

  const { approval_id, ...decision } = choice;
  const read = () => readForChat(gate, channel.tenant_id, approval_id);
  const request = await read();
  if (request.step.status !== 'pending') return refuse(words.refused.closed);
  // The message may be older than the channel's setting, or than a reason to look twice.
  const why = whyLinkOnly(request, channel);
  if (why) return refuse(words.linkOnly[why]);
  try {
    await decideAsShown(gate, person, approval_id, decision);
  } catch (error) {
    const refusal = isGateError(error) && REFUSALS[error.code];
    if (!refusal) throw error;
    return refuse(words.refused[refusal]);
  }
  const message = requestMessage(await read(), channel, gate.publicUrl);
  return { ok: true, text: words.pressed[decision.kind], message };
}
