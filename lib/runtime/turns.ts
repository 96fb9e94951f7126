import { groupBy } from '@/lib/core/group-by';
import { tidy } from '@/lib/domain/policy/limits';
import type { LimitCharge } from '@/lib/domain/policy/types';
import type { Draft } from '@/lib/domain/run/draft';
import type { UsageScope } from '@/lib/domain/run/facts';
import { readUsage } from '@/lib/log/limit-usage';
import type { RunRef } from '@/lib/log/read';
import type { TurnClaim } from '@/lib/log/turns-sql';
import type { Gate } from './gate';
import { Missing } from './missing';
import { RunningTotal } from './running-totals';

/** The store adds in decimal and the kernel in binary, so a little of the room is left unused. */
const SAFE_SHARE = 1 - 1e-9;
/** After this many lost races, a call that fits no longer asks that its total be the latest. */
const EXACT_ATTEMPTS = 2;

/** How a bucket stood when a decision read it. */
interface Seen {
  turn: number;
  /** The step has this turn already. */
  own?: number;
  room?: number;
  charge?: RunningTotal['reading']['charge'];
}

/**
 * What one attempt has read of limits, locks, grants and shared quotas, and so what its append has to claim.
 * `attempt` is absent for a question that commits nothing, which waits in no line.
 */
export class Turns {
  private readonly seen = new Map<string, Seen>();
  private readonly used = new Map<string, Map<number, number>>();
  private readonly endings: (() => void)[] = [];
  private leave?: () => void;

  constructor(
    private readonly gate: Gate,
    private readonly ref: RunRef,
    private readonly authorityVersion: number,
    private readonly attempt?: number,
  ) {}

  /** Waits for this node's other calls on the bucket. An attempt holds one line at most, so no two wait for each other. */
  async queueFor(bucket: string): Promise<boolean> {
    if (this.leave || this.attempt === undefined) return false;
    this.leave = await this.gate.lines.join(`bucket ${this.ref.tenantId} ${bucket}`);
    return true;
  }

  /** The earliest reading counts: if anything has been charged since, the append must know. */
  saw(bucket: string, seen: Seen): void {
    if (!this.seen.has(bucket)) this.seen.set(bucket, seen);
  }

  /** `anew` is false for a step that this same append makes, whose first reading still stands. */
  usage(charges: LimitCharge[], scope: UsageScope, anew: boolean): number[] {
    const keyOf = (bucket: string) => `${bucket} ${scope.without} ${scope.aheadOf}`;
    const isPlain = scope.without === undefined && scope.aheadOf === undefined && this.attempt !== undefined;
    for (const [bucket, limits] of groupBy(charges, (charge) => charge.bucket)) {
      const key = keyOf(bucket);
      const known = this.used.get(key) ?? (anew ? undefined : this.used.get(bucket));
      const used = known ?? (isPlain ? this.fromRunningTotal(bucket, limits) : undefined);
      if (!used)
        throw new Missing(
          async () => void this.used.set(key, await this.read(bucket, limits, scope, isPlain)),
        );
      this.used.set(key, used).set(bucket, used);
    }
    return charges.map(({ bucket, windowMs }) => this.used.get(keyOf(bucket))?.get(windowMs) as number);
  }

  /** A charge's turn, if its step has one. The store gives the others theirs. */
  ownTurn(bucket: string): number | undefined {
    return this.seen.get(bucket)?.own;
  }

  claimsFor(charges: Draft['charges']): TurnClaim[] {
    return charges.flatMap(({ bucket, step_id, amount }) => {
      const seen = this.seen.get(bucket);
      if (!seen) throw new Error(`bucket ${bucket} is charged, and was not read`);
      if (seen.own !== undefined) return [];
      const counted = seen.charge?.(amount);
      if (counted) this.endings.push(counted.end);
      return { bucket, step_id, amount, seen: seen.turn, room: seen.room, hear: counted?.hear };
    });
  }

  release(): void {
    this.leave?.();
    for (const end of this.endings.splice(0)) end();
  }

  private fromRunningTotal(bucket: string, limits: LimitCharge[]): Map<number, number> | undefined {
    const total = this.gate.totals.get(this.ref.tenantId, bucket);
    if (!total?.servesAt(this.authorityVersion, this.gate.clock.now())) return undefined;
    const { turn, pending, usedIn, charge } = total.reading;
    const room = Math.min(...limits.map(({ max, windowMs }) => max * SAFE_SHARE - usedIn(windowMs)));
    if (limits.some(({ amount }) => !(pending + amount <= room))) return undefined;

    // A call that has the bucket to itself records the true total. Among many at once, it is enough that it fits.
    const isOneOfMany = total.users > 0 || (this.attempt ?? 0) >= EXACT_ATTEMPTS;
    this.saw(bucket, { turn, room: isOneOfMany ? room : undefined, charge });
    total.users += 1;
    this.endings.push(() => (total.users -= 1));
    return new Map(limits.map(({ windowMs }) => [windowMs, tidy(usedIn(windowMs) + pending)]));
  }

  private async read(bucket: string, limits: LimitCharge[], scope: UsageScope, isPlain: boolean) {
    const { gate, ref, authorityVersion } = this;
    const queued = scope.aheadOf === undefined && (await this.queueFor(bucket));
    const fitting = () => {
      const used = isPlain ? this.fromRunningTotal(bucket, limits) : undefined;
      if (used && queued) {
        this.leave?.();
        this.leave = undefined;
      }
      return used;
    };
    // The call ahead in line may have read it.
    const kept = fitting();
    if (kept) return kept;

    const now = gate.clock.now();
    const used = new Map<number, number>();
    let first: Seen | undefined;
    for (const limit of limits) {
      const usage = await readUsage(gate, { ...ref, now }, limit, scope);
      used.set(limit.windowMs, usage.used);
      first ??= usage;
    }
    const { turn, own } = first as Seen;
    if (isPlain) {
      const asOf = { authorityVersion, now, tookMs: gate.clock.now() - now };
      gate.totals.set(ref.tenantId, bucket, new RunningTotal(used, turn, asOf));
    }
    const fresh = fitting();
    this.saw(bucket, { turn, own });
    return fresh ?? used;
  }
}
