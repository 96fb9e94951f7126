import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { CALL_STATUSES, RISK_LEVELS } from '@/lib/core/vocabulary';
import { id, searchText } from '@/lib/core/wire';
import type { Staff } from '@/lib/domain/permissions';
import type { CallSearch } from '@/lib/queries/audit/calls';
import type { Gate } from '@/lib/runtime/gate';
import { marksFor } from '@/lib/services/runs/marks';
import { seek } from '@/lib/services/runs/search-index';
import { PERIOD_NAMES, PERIODS, VERDICTS } from '@/lib/views/audit/calls';
import { Secrets } from '@/lib/views/runs/masking/values';

export const moment = z
  .union(
    [z.iso.datetime({ offset: true }), z.iso.date()],
    'must be a date, or a time with its zone, in ISO 8601',
  )
  .transform((text) => new Date(text))
  .refine(
    (date) => date.getUTCFullYear() >= 1970 && date.getUTCFullYear() <= 9999,
    'must be in the years 1970 to 9999',
  );

/** Strict, since a misspelt filter that was ignored would pass for an answer. */
export const AuditFilter = z.strictObject({
  /** A part of a parameter's value, or of the reference. */
  q: searchText.trim().optional(),
  within: z.enum(PERIOD_NAMES).optional(),
  from: moment.optional(),
  to: moment.optional(),
  agent: searchText.optional(),
  tool: searchText.optional(),
  verdict: z.enum(VERDICTS).optional(),
  status: z.enum([...CALL_STATUSES, 'edited']).optional(),
  /** The email of someone who approved, edited or rejected the call. */
  person: searchText.trim().toLowerCase().optional(),
  reference: searchText.trim().optional(),
  run_id: id.optional(),
  environment: searchText.optional(),
  risk_level: z.enum(RISK_LEVELS).optional(),
  /** Calls that asked for approval, that waited until a decision or expiry, whose outcome or sender was lost, or whose runs used tokens. */
  only: z.enum(['requests', 'closed_requests', 'recoveries', 'with_tokens']).optional(),
});
export type AuditFilter = z.output<typeof AuditFilter>;

export async function searchOf(
  gate: Gate,
  who: Staff,
  { within, q, ...filter }: AuditFilter,
): Promise<CallSearch> {
  const { from, to, reference } = filter;
  if (from && to && from > to) throw new GateError('invalid_request', 'from: must not be after `to`');
  const start = within && new Date(gate.clock.now() - PERIODS[within]);
  // A hit would confirm a guess at a masked value.
  const marks = reference ? await marksFor(gate, who) : undefined;
  const except = marks?.tools((mark) => new Secrets([mark.field]).namedIn(mark.reference ?? '')) ?? [];
  const sought = q ? await seek(gate, who, q) : undefined;
  return {
    ...filter,
    sought,
    tenantId: who.tenantId,
    from: start && (!from || start > from) ? start : from,
    except,
  };
}
