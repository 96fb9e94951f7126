import { Agent } from 'undici';
import { checkedLookup, type Reach, type Resolver } from './egress';

/** The tool's own time-out is the only one. */
const UNTIMED = { headersTimeout: 0, bodyTimeout: 0 };

/** A pool for each reach, so that a connection which one context may have never serves another that may not. */
export class HttpClients {
  readonly kept: Record<Reach, Agent>;
  /**
   * A write gets a connection of its own. On a kept one that the target has just closed, a request
   * that never arrived could not be told from one whose answer was lost.
   */
  readonly fresh: Record<Reach, Agent>;

  constructor(resolve: Resolver) {
    const pools = (options: Agent.Options) => {
      const pool = (reach: Reach) =>
        new Agent({ ...UNTIMED, ...options, connect: { lookup: checkedLookup(resolve, reach) } });
      return { public: pool('public'), private: pool('private') };
    };
    this.kept = pools({});
    this.fresh = pools({ pipelining: 0 });
  }

  async close(): Promise<void> {
    await Promise.all(
      [this.kept, this.fresh].flatMap((pools) => Object.values(pools).map((pool) => pool.destroy())),
    );
  }
}
