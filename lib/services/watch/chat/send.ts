import type { ChatApp } from '@/lib/channels/app';
import type { AppKind } from '@/lib/domain/watch/channel-kinds';
import type { Channel, Delivery } from '@/lib/db/generated/client';
import type { AppSender } from '@/lib/runtime/deliver';
import type { Gate } from '@/lib/runtime/gate';
import { plainMessage, requestMessage } from '@/lib/views/watch/chat-message';
import type { Notice } from '@/lib/views/watch/notice';
import { messageFor } from '@/lib/views/watch/notice-words';
import { readForChat } from './read-request';

/** More new messages than this would keep the last of them waiting, and bury the chat. They go as one digest. */
const BURST = 10;

const requestOf = ({ notice }: Delivery) => (JSON.parse(notice) as Notice).approval_id ?? '';

async function next(gate: Gate, { tenant_id, name }: Channel, waiting: Delivery[]): Promise<Delivery[]> {
  if (waiting.length <= BURST) return waiting.slice(0, 1);
  const posted = await gate.db.prisma.chatMessage.findMany({
    where: { tenant_id, channel: name, approval_id: { in: waiting.map(requestOf) } },
  });
  const ids = new Set(posted.map(({ approval_id }) => approval_id));
  const news = waiting.filter((one) => !ids.has(requestOf(one)));
  return news.length > BURST ? news : waiting.slice(0, 1);
}

/** Posts a request's message or brings it up to date. False if the notice still needs a line of its own. */
async function showRequest(gate: Gate, channel: Channel, app: ChatApp, { type, approval_id }: Notice) {
  if (!approval_id || type === 'approval.mentioned') return false;
  const { chatMessage } = gate.db.prisma;
  const key = { tenant_id: channel.tenant_id, channel: channel.name, approval_id };
  const posted = await chatMessage.findFirst({ where: key });
  const isSilent = type === 'approval.voted' || type === 'approval.erased';
  if (!posted && type !== 'approval.requested' && type !== 'approval.escalated') return isSilent;

  const message = requestMessage(
    await readForChat(gate, key.tenant_id, approval_id),
    channel,
    gate.publicUrl,
  );
  if (posted) {
    const isChanged = await app.update(posted.ref, message);
    // A change makes no sound, and an escalation has to.
    return isSilent || (isChanged && type !== 'approval.escalated');
  }
  const row = { ...key, app_key: channel.app_key ?? '', posted_at: new Date(gate.clock.now()) };
  await chatMessage.createMany({ data: { ...row, ref: await app.post(message) }, skipDuplicates: true });
  return true;
}

export const toChatApps: AppSender = {
  next,
  async send(gate, channel, to, notices) {
    try {
      const app = await gate.channels.app(channel.kind as AppKind, to);
      const [only] = notices.length === 1 ? notices : [];
      if (only && (await showRequest(gate, channel, app, only))) return undefined;
      const { tenant_id: tenant, locale } = channel;
      await app.post(
        plainMessage(
          messageFor(notices, { tenant, locale, publicUrl: gate.publicUrl, now: gate.clock.now() }),
        ),
      );
      return undefined;
    } catch (error) {
      return gate.channels.explain(to, error);
    }
  },
};
