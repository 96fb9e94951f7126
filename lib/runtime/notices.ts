import { EventEmitter } from 'node:events';
import type { Database } from '@/lib/db/database';
import type { OfferList } from '@/lib/domain/executors/kind';
import type { Progress } from '@/lib/executors/job';

interface Topics {
  progress: Progress & { step_id: string };
  chat_apps_changed: object;
  lock_free: { step_id: string };
  list_changed: { server: string; list: OfferList };
}

const MARK = 'notice:';

/** Passing news that is not recorded, and that nothing depends on. `scope` says whose it is. */
export class Notices {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  constructor(private readonly nodes: Pick<Database, 'notify' | 'onNotify'>) {
    nodes.onNotify((message) => {
      if (message.startsWith(MARK))
        this.emitter.emit(...(JSON.parse(message.slice(MARK.length)) as [string, unknown]));
    });
  }

  tell<Topic extends keyof Topics>(
    topic: Topic,
    scope: string,
    notice: Topics[Topic],
    otherNodes = true,
  ): void {
    this.emitter.emit(`${topic} ${scope}`, notice);
    if (otherNodes) this.nodes.notify(MARK + JSON.stringify([`${topic} ${scope}`, notice]));
  }

  /** Returns what ends it. */
  listen<Topic extends keyof Topics>(
    topic: Topic,
    scope: string,
    hear: (notice: Topics[Topic]) => void,
  ): () => void {
    this.emitter.on(`${topic} ${scope}`, hear);
    return () => void this.emitter.off(`${topic} ${scope}`, hear);
  }
}
