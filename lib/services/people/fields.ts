import { z } from 'zod';
import { same } from '@/lib/core/canonical';
import { GateError } from '@/lib/core/errors';
import { ROLES } from '@/lib/core/vocabulary';
import type { Held } from '@/lib/domain/access';
import { choice, email, group } from '@/lib/domain/config/fields';

export const ByEmail = z.strictObject({ email });

/** What a person holds in a tenant, in the one order in which it is stored and compared. */
export const Holding = z.strictObject({
  roles: z
    .array(choice(ROLES))
    .min(1, 'must name at least one role')
    .transform((given) => ROLES.filter((role) => given.includes(role))),
  groups: z
    .array(group)
    .max(100)
    .default([])
    .transform((given) => [...new Set(given)].sort()),
});

/** What the sender saw, or `null` for nothing. If that is no longer so, nothing is saved. */
export const seen = Holding.nullish();

export function requireAsSeen(name: string, saw: Held | null | undefined, held: Held | null): void {
  if (saw === undefined || same(saw, held)) return;
  const now = held ? `now holds ${[...held.roles, ...held.groups].join(', ')}` : 'has been removed';
  const message = saw
    ? `${name} ${now}, which is not what you saw. Nothing was saved. Look at the list again.`
    : `${name} is listed already. Nothing was saved. Edit that entry instead.`;
  throw new GateError(saw ? 'wrong_state' : 'already_exists', message);
}
