import { z } from 'zod';

const DAY_MS = 86_400_000;
const days = z.number().positive().max(36_600).optional();

export const retentionSchema = z.strictObject({ content_days: days, days });
export type Retention = z.output<typeof retentionSchema>;

/** A tenant has one, so its entry in a change needs a name only because the others have theirs. */
export const RETENTION_ENTRY = 'retention';

/** What can go, each with the key that says when. Runs come first, so that none is emptied only to be removed. */
export const PERIOD_KEYS = { runs: 'days', content: 'content_days' } as const;
export type Removable = keyof typeof PERIOD_KEYS;

export const periodsOf = (retention: Retention = {}) =>
  (Object.keys(PERIOD_KEYS) as Removable[]).flatMap((what) => {
    const period = retention[PERIOD_KEYS[what]];
    return period === undefined ? [] : { what, days: period };
  });

export const msOfDays = (count: number) => Math.ceil(count * DAY_MS);

/** The keys under which something would go sooner. Setting one for the first time counts. */
export function shortenedKeys(before: Retention = {}, after: Retention = {}) {
  return Object.values(PERIOD_KEYS).filter((key) => (after[key] ?? Infinity) < (before[key] ?? Infinity));
}
