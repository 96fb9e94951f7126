import { LIMITS } from '@/lib/core/limits';
import {
  msOfDays,
  periodsOf,
  type Removable,
  shortenedKeys,
  PERIOD_KEYS,
} from '@/lib/domain/config/retention';
import type { Config } from '@/lib/domain/config/schema';
import { type After, countOldRuns, type Keep, placeOf, readOldRuns } from '@/lib/log/removal/old-runs';
import type { Gate } from '@/lib/runtime/gate';
import { needsOf } from './needs';
import { hasWork } from './remove-old';

const PAGE = 250;

/** What one period would take if it were swept now. */
export interface Forecast {
  what: Removable;
  days: number;
  /** It takes runs that have been quiet since this time. */
  before: string;
  runs: number;
  /** How many are as old and stay, by the reason. */
  kept: Partial<Record<Keep, number>>;
  /** Only the oldest were looked at, and the rest are counted as going. */
  at_most: boolean;
}

async function forecastOf(gate: Gate, config: Config, what: Removable, days: number): Promise<Forecast> {
  const { prisma } = gate.db;
  const cutoff = new Date(gate.clock.now() - msOfDays(days));
  const search = { tenantId: config.tenant, what, cutoff, needs: await needsOf(gate, config) };
  const forecast: Forecast = { what, days, before: cutoff.toISOString(), runs: 0, kept: {}, at_most: false };
  let after: After | undefined;
  for (let seen = 0; seen < LIMITS.forecastRuns; seen += PAGE) {
    const page = await readOldRuns(prisma, search, { after, limit: PAGE });
    for (const run of page) {
      if (what === 'content' && !run.has_content) continue;
      if (hasWork(what, run)) forecast.runs += 1;
      else if (run.is_due && run.keep) forecast.kept[run.keep] = (forecast.kept[run.keep] ?? 0) + 1;
    }
    const last = page.at(PAGE - 1);
    if (!last) return forecast;
    after = placeOf(last);
  }
  const rest = await countOldRuns(prisma, search, after);
  return { ...forecast, runs: forecast.runs + rest, at_most: rest > 0 };
}

/** For each period of `config`. Given the configuration that it replaces, only for those that it shortens. */
export async function forecastRetention(gate: Gate, config: Config, replaced?: Config): Promise<Forecast[]> {
  const shortened = shortenedKeys(replaced?.retention, config.retention);
  const forecasts: Forecast[] = [];
  for (const { what, days } of periodsOf(config.retention)) {
    if (shortened.includes(PERIOD_KEYS[what])) forecasts.push(await forecastOf(gate, config, what, days));
  }
  return forecasts;
}
