/** What happened in one stretch of time. */
export interface Tally {
  calls: number;
  blocked: number;
  recoveries: number;
  unknown: number;
  tokens: number | null;
  /** In US dollars. It is null if no token had a price. */
  cost: number | null;
  unpriced_tokens: number;
  approved: number;
  rejected: number;
  edited: number;
  expired: number;
  /** Of the requests that have closed, in seconds. `sla_used` is the mean share of their time that they took. */
  pending_mean: number | null;
  pending_median: number | null;
  pending_p95: number | null;
  sla_mean: number | null;
  sla_used: number | null;
  replays: number;
  replays_identical: number;
}

export const EMPTY: Tally = {
  calls: 0,
  blocked: 0,
  recoveries: 0,
  unknown: 0,
  tokens: null,
  cost: null,
  unpriced_tokens: 0,
  approved: 0,
  rejected: 0,
  edited: 0,
  expired: 0,
  pending_mean: null,
  pending_median: null,
  pending_p95: null,
  sla_mean: null,
  sla_used: null,
  replays: 0,
  replays_identical: 0,
};

export type DashboardFigures = ReturnType<typeof figuresFrom>;

/** A rate with nothing to be a share of is null, and never 0. */
export function figuresFrom(tally: Tally) {
  const share = (count: number, of: number) => (of > 0 ? count / of : null);
  const decided = tally.approved + tally.rejected + tally.edited;
  return {
    ...tally,
    decided,
    closed: decided + tally.expired,
    rejection_rate: share(tally.rejected, decided),
    block_rate: share(tally.blocked, tally.calls),
    replay_rate: share(tally.replays_identical, tally.replays),
  };
}

/** So many approvals in a row, at a median this quick, look like rubber-stamping. */
export const HASTE = { streak: 20, seconds: 10 };
/** A tool is offered for a rule after so many decisions, of which this share approved it as asked. */
export const CANDIDATE = { decided: 20, approved: 0.95, shown: 3 };
