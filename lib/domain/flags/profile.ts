import { uniqBy } from 'es-toolkit';
import { groupBy } from '@/lib/core/group-by';
import { remembered } from '@/lib/core/remembered';
import { domainOf, type Leaf, leavesOf } from './leaves';
import type { Spelling } from './spelling';
import type { PastCall, Quote } from './types';

/** With fewer approved calls than this, history says nothing. */
export const ENOUGH = 6;

/** Of the items of a list, over all calls. */
const MOST_SEEN = 600;

export type Seen = Leaf & { call: PastCall };

export const quoteOf = ({ call: { run_id, step_id, digest }, path }: Seen, span?: Quote['span']): Quote => ({
  in: { run_id, step_id, digest },
  path,
  span,
});

export const callsIn = (seen: Seen[]) => new Set(seen.map(({ call }) => call)).size;

/** A value that was approved before, or that the run was given. */
export interface Known extends Spelling {
  text: string;
  quote: Quote;
}

const byValue = remembered((all: Seen[]) => groupBy(all, ({ key }) => key));
const byDomain = remembered((all: Seen[]) => groupBy(all, ({ value }) => domainOf(value)?.domain));
const known = remembered((all: Seen[]) =>
  uniqBy(all, ({ value }) => value).map((seen) => ({
    text: String(seen.value),
    key: seen.key,
    skeleton: seen.skeleton,
    quote: quoteOf(seen),
  })),
);

/** What each field held in the calls that were let through. */
export class Profile {
  readonly approved: PastCall[];
  private readonly fields = new Map<string, Seen[]>();

  /** `past` is newest first. */
  constructor(readonly past: PastCall[]) {
    this.approved = past.filter(({ fate }) => fate !== 'waiting');
    for (const call of this.approved) {
      for (const { path, field, name, value, key, skeleton } of leavesOf(call.params)) {
        const seen = this.fields.get(field) ?? [];
        if (seen.length === 0) this.fields.set(field, seen);
        if (seen.length < MOST_SEEN) seen.push({ path, field, name, value, key, skeleton, call });
      }
    }
  }

  of(field: string): Seen[] {
    return this.fields.get(field) ?? [];
  }

  byValue(field: string): Map<string, Seen[]> {
    return byValue(this.of(field));
  }

  byDomain(field: string): Map<string, Seen[]> {
    return byDomain(this.of(field));
  }

  /** Each of the field's values once. */
  known(field: string): Known[] {
    return known(this.of(field));
  }

  hasAnyUnder(field: string): boolean {
    return [...this.fields.keys()].some(
      (each) => each === field || each.startsWith(`${field}.`) || each.startsWith(`${field}[`),
    );
  }
}

/** Calls that are judged together are held against the same past. */
export const profileOf = remembered((past: PastCall[]) => new Profile(past));
