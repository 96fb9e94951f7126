import { setTimeout as sleep } from 'node:timers/promises';
import { uniqBy } from 'es-toolkit';
import type { Listener } from '@/lib/channels/app';
import type { ChannelSecret } from '@/lib/channels/channel';
import type { AppKind } from '@/lib/domain/watch/channel-kinds';
import { newId } from '@/lib/core/ids';
import type { Channel } from '@/lib/db/generated/client';
import { leaseChatApps } from '@/lib/queries/watch/sweeps';
import { addressOf, startDeliveries } from '@/lib/runtime/deliver';
import type { Gate } from '@/lib/runtime/gate';
import { linkByCode } from '@/lib/services/people/chat-accounts';
import { openService } from '@/lib/services/service';
import { chatWords } from '@/lib/views/watch/chat-words';
import { takePress } from './press';
import { toChatApps } from './send';

const LOOK_MS = 4_000;
const SEND_MS = 500;
/** If the node that holds a connection dies, another takes over after this long. */
const LEASE_MS = 15_000;
const RETRY_MS = { first: 500, longest: 60_000 };

/** Connects, and connects again, until `stop` aborts. */
async function keepConnected(
  gate: Gate,
  node: string,
  channel: Channel,
  to: ChannelSecret,
  stop: AbortSignal,
) {
  const { background, channels, db } = gate;
  const fields = { tenant_id: channel.tenant_id, channel: channel.name };
  let noted: Promise<unknown> = Promise.resolve();
  const note = (connected: boolean, error: string | null = null) => {
    const change = { where: { app_key: channel.app_key ?? '', node }, data: { connected, error } };
    noted = noted.then(() =>
      background.run('note a chat app’s state', fields, () => db.prisma.chatConnection.updateMany(change)),
    );
    return noted;
  };
  const listener: Listener = {
    connected: () => void note(true),
    pressed: async (press) =>
      (await background.run('take a press', fields, () => takePress(gate, channel, press))) ?? {
        ok: false,
        text: chatWords(channel.locale).failed,
      },
    told: (account, text) =>
      background.run('link a chat account', fields, () => linkByCode(gate, channel, account, text)),
  };

  for (let pauseMs = RETRY_MS.first; !stop.aborted; pauseMs = Math.min(pauseMs * 2, RETRY_MS.longest)) {
    const started = performance.now();
    const problem = await channels
      .app(channel.kind as AppKind, to)
      .then((app) => app.listen(listener, stop))
      .catch((error: unknown) => channels.explain(to, error));
    await note(false, problem?.error);
    if (performance.now() - started > RETRY_MS.longest) pauseMs = RETRY_MS.first;
    await sleep(pauseMs, undefined, { signal: stop }).catch(() => undefined);
  }
}

/** The connections of one node. Any node can take any press, so two that overlap for a moment do no harm. */
class Connections {
  private readonly node = newId('node');
  private readonly held = new Map<
    string,
    { sealed: string; stop: AbortController; done: Promise<unknown> }
  >();
  private hasLeased = false;

  constructor(private readonly gate: Gate) {}

  /** Holds the apps whose lease this node has, and no others. False if there is no chat app at all. */
  async follow(): Promise<boolean> {
    const { gate, node, held } = this;
    const all = await gate.db.prisma.channel.findMany({
      where: { app_key: { not: null } },
      orderBy: [{ tenant_id: 'asc' }, { name: 'asc' }],
    });
    const readable = all.flatMap((channel) => {
      const to = addressOf(gate, channel);
      return to ? { key: channel.app_key ?? '', channel, to } : [];
    });
    const apps = uniqBy(readable, ({ key }) => key);
    const [keys, now] = [apps.map(({ key }) => key), gate.clock.now()];
    const leased =
      keys.length > 0
        ? await leaseChatApps(gate.db, keys, node, new Date(now), new Date(now + LEASE_MS))
        : [];
    const own = apps.filter(({ key }) => leased.some(({ app_key }) => app_key === key));
    this.hasLeased ||= own.length > 0;

    for (const [key, { sealed }] of held)
      if (!own.some((app) => app.key === key && app.channel.sealed === sealed)) await this.drop(key);
    for (const { key, channel, to } of own.filter((app) => !held.has(app.key))) {
      const stop = new AbortController();
      const done = gate.background.run('listen to a chat app', {}, () =>
        keepConnected(gate, node, channel, to, stop.signal),
      );
      held.set(key, { sealed: channel.sealed, stop, done });
    }
    return all.length > 0;
  }

  /** Another node can take over at once. */
  async close(): Promise<void> {
    await Promise.all([...this.held.keys()].map((key) => this.drop(key)));
    if (!this.hasLeased) return;
    await this.gate.db.prisma.chatConnection.deleteMany({ where: { node: this.node } });
    this.gate.notices.tell('chat_apps_changed', '', {});
  }

  private async drop(key: string): Promise<void> {
    const { stop, done } = this.held.get(key) ?? {};
    this.held.delete(key);
    stop?.abort();
    await done;
  }
}

/** Sends the chat apps their messages, and listens to them. With no such channel it only looks for one, and loads no SDK. */
export const startChatApps = openService('node', (gate: Gate): void => {
  const { background } = gate;
  const connections = new Connections(gate);
  let hasApps = false;
  background.every(
    'send to chat apps',
    SEND_MS,
    async () => void (hasApps && (await startDeliveries(gate, toChatApps))),
  );
  void background.run('hold the chat apps’ connections', {}, async () => {
    let wake = (): void => undefined;
    const forget = gate.notices.listen('chat_apps_changed', '', () => wake());
    while (!background.closing) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      hasApps = (await background.run('follow the chat apps', {}, () => connections.follow())) ?? hasApps;
      await Promise.race([background.pause(LOOK_MS), changed]);
    }
    forget();
    await connections.close();
  });
});
