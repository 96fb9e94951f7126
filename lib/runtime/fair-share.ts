import { setTimeout as sleep } from 'node:timers/promises';

/** A judgement that held the thread this long is followed by a rest, of this many times its length. */
const COSTLY_MS = 100;
const REST_FACTOR = 2;
/** For how long heavy work that can pause keeps its turn. */
const HEAVY_TURN_MS = 200;

/** Keeps one caller of this node from using up what the others need. */
export class FairShare {
  private readonly restUntil = new Map<string, number>();
  private readonly asking = new Map<string, number>();
  /** Those who wait for a turn at heavy work, by tenant. The tenant whose turn is next comes first. */
  private readonly lines = new Map<string, (() => void)[]>();
  private isHeavyUnderWay = false;

  /** The budget bounds one judgement. This keeps a key's costly ones from following each other with no gap. */
  async paced<Value>(keyId: string, judge: () => Value): Promise<Value> {
    for (let until; (until = this.restUntil.get(keyId)) !== undefined;) {
      if (until > performance.now()) await sleep(until - performance.now());
      else this.restUntil.delete(keyId);
    }
    const began = performance.now();
    try {
      return judge();
    } finally {
      const took = performance.now() - began;
      if (took >= COSTLY_MS) this.restUntil.set(keyId, performance.now() + REST_FACTOR * took);
    }
  }

  /** Joins an agent's requests for a person that this node is deciding now, and says how many are ahead. */
  joinAsking(agent: string): { ahead: number; leave(): void } {
    const ahead = this.asking.get(agent) ?? 0;
    this.asking.set(agent, ahead + 1);
    const leave = () => {
      const others = (this.asking.get(agent) ?? 1) - 1;
      if (others > 0) this.asking.set(agent, others);
      else this.asking.delete(agent);
    };
    return { ahead, leave };
  }

  /**
   * Heavy work is done one piece at a time, and tenants take turns. Work with no bound on its length calls `pause`
   * now and then, which lets the others go first. It must not wait for other heavy work.
   */
  async heavy<Value>(tenantId: string, work: (pause: () => Promise<void>) => Promise<Value>): Promise<Value> {
    let began = await this.takeTurn(tenantId);
    try {
      return await work(async () => {
        if (performance.now() - began < HEAVY_TURN_MS) return;
        this.passTurn(tenantId);
        began = await this.takeTurn(tenantId);
      });
    } finally {
      this.passTurn(tenantId);
    }
  }

  private async takeTurn(tenantId: string): Promise<number> {
    if (this.isHeavyUnderWay)
      await new Promise<void>((go) => this.lines.set(tenantId, [...(this.lines.get(tenantId) ?? []), go]));
    this.isHeavyUnderWay = true;
    return performance.now();
  }

  private passTurn(from: string): void {
    const own = this.lines.get(from);
    this.lines.delete(from);
    if (own?.length) this.lines.set(from, own);
    const go = [...this.lines.values()].find((line) => line.length > 0)?.shift();
    if (go) go();
    else this.isHeavyUnderWay = false;
  }
}
