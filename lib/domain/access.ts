import type { Role } from '@/lib/core/vocabulary';

/** What a person, an invitation or a single sign-on rule holds in a tenant. */
export type Held = { roles: Role[]; groups: string[] };

/** How a person proved who they are. `set_by` and `given_by` are actors. */
export interface SignIn {
  by: 'password' | 'passkey' | 'sso' | 'token' | 'chat';
  token_id?: string;
  /** The kind of chat app, and the account in it that pressed. */
  account?: string;
  /** Who set the password or made the token, if that was someone else. */
  set_by?: string;
  /** The admin whose password or invitation this sign-in goes back to, and when that was. */
  given_by?: string;
  given_at?: string;
}

/** When an admin's change gave each of `votingRights`. What the operator gave has no time. */
export type GrantedAt = Record<string, string>;

/** The groups that an approver lends to a stand-in while away. It is a stored format, as part of who acted. */
export interface Lent {
  user_id: string;
  email: string;
  groups: string[];
  granted_at?: GrantedAt;
  /** Of the sign-in with which they named their stand-in. */
  given_at?: string;
  from: string;
  until: string;
}

export const isDuring = ({ from, until }: Pick<Lent, 'from' | 'until'>, now: number) =>
  Date.parse(from) <= now && now < Date.parse(until);

export const APPROVER = 'approver';
export const groupRight = (group: string) => `group ${group}`;

export function votingRights({ roles, groups }: Held): string[] {
  return [...(roles.includes('approver') ? [APPROVER] : []), ...groups.map(groupRight)];
}

/** What `held` has and `other` lacks. */
export function beyond(held: Held | null | undefined, other: Held | null | undefined): Held {
  return {
    roles: held?.roles.filter((role) => !other?.roles.includes(role)) ?? [],
    groups: held?.groups.filter((group) => !other?.groups.includes(group)) ?? [],
  };
}

/** Whether it lets someone vote on a request, or confirm a change, who could not before. */
export function givesASay(before: Held | null | undefined, after: Held): boolean {
  const { roles, groups } = beyond(after, before);
  return groups.length > 0 || roles.some((role) => role !== 'auditor');
}

/** Whether an admin gave this person their say on a request only once it was open. */
export function cameLater(
  {
    groups: held,
    grantedAt = {},
    signIn,
  }: Pick<Held, 'groups'> & { grantedAt?: GrantedAt; signIn?: Pick<SignIn, 'given_at'> },
  { groups, opened_at }: { groups: string[]; opened_at: string },
): boolean {
  const late = (at?: string) => at !== undefined && at >= opened_at;
  if (late(signIn?.given_at) || late(grantedAt[APPROVER])) return true;
  const shared = groups.filter((group) => held.includes(group));
  return shared.length > 0 && shared.every((group) => late(grantedAt[groupRight(group)]));
}
