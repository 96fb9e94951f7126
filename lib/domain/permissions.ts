import { GateError } from '@/lib/core/errors';
import type { Role } from '@/lib/core/vocabulary';
import { type GrantedAt, isDuring, type Lent, type SignIn } from './access';

export interface Agent {
  kind: 'agent';
  tenantId: string;
  keyId: string;
  context: string;
  agent: string;
  ownerId?: string;
}

export interface Person {
  kind: 'person';
  tenantId: string;
  userId: string;
  email: string;
  roles: Role[];
  groups: string[];
  grantedAt?: GrantedAt;
  /** The tenant's single sign-on rules set their roles. */
  bySso?: boolean;
  /** Their present or coming absence. */
  away?: { from: string; until: string; standInId?: string };
  standsInFor?: Lent[];
  /** The fingerprints of those that are confirmed. */
  passkeys?: string[];
  /** Of the request in hand. */
  signIn?: SignIn;
}

/** Whoever holds the token in the data folder. It configures and reads, and never decides. */
export interface Operator {
  kind: 'operator';
  tenantId: string;
}

export type Staff = Person | Operator;
export type Principal = Agent | Staff;

/** One table for the server's checks and for what the console shows. */
const GRANTS = {
  /** Approve, reject, edit, answer, spot-check and lift a rejection. */
  decide: ['approver'],
  read_approvals: ['approver', 'auditor', 'admin', 'operator'],
  /** Without `read_all_runs`, a person sees only the runs that asked something of people. */
  read_runs: ['approver', 'auditor', 'admin', 'operator'],
  read_all_runs: ['auditor', 'admin', 'operator'],
  /** Resolve an unknown outcome, and resume a held key. */
  operate: ['approver', 'admin'],
  /** Save a run as a test, and send an evaluation's report. */
  keep_tests: ['approver', 'admin', 'operator'],
  /** Turn a stop switch on. Lifting one is configuring. */
  stop: ['approver', 'admin', 'operator'],
  audit: ['auditor', 'admin', 'operator'],
  /** Read the fields that tools mark as sensitive. The operator holds the store itself. */
  read_sensitive: ['auditor', 'operator'],
  read_config: ['auditor', 'admin', 'operator'],
  configure: ['admin', 'operator'],
} as const satisfies Record<string, (Role | 'operator')[]>;

export type Permission = keyof typeof GRANTS;

export function can(who: Staff, permission: Permission): boolean {
  const held: string[] = who.kind === 'operator' ? ['operator'] : who.roles;
  return GRANTS[permission].some((role) => held.includes(role));
}

export function authorise(who: Staff, permission: Permission): void {
  if (can(who, permission)) return;
  const roles = GRANTS[permission].filter((role) => role !== 'operator');
  throw new GateError('forbidden', `This needs the ${roles.join(' or ')} role.`, { roles });
}

/** For what only a person may do, whatever the operator token may. */
export function authorisePerson(who: Staff, permission: Permission): Person {
  authorise(who, permission);
  if (who.kind === 'person') return who;
  throw new GateError('forbidden', 'This needs a person’s token.');
}

export function actorOf(who: Principal): string {
  if (who.kind === 'operator') return 'operator';
  return who.kind === 'agent' ? `agent:${who.agent}` : `user:${who.email}`;
}

export type Ineligibility = 'not_an_approver' | 'not_in_group' | 'owns_the_key';

/** Who may decide a request. With no groups, every approver may. */
export interface Deciders {
  groups: string[];
  excluded_user_id?: string | null;
}

export const isAmong = (held: { groups: string[] }, { groups }: Deciders) =>
  groups.length === 0 || groups.some((group) => held.groups.includes(group));

/** Those in whose place this person may decide this request now. The owner of its key has no right to lend. */
export function lendersOf(
  { standsInFor = [] }: Pick<Person, 'standsInFor'>,
  request: Deciders,
  now: number,
): Lent[] {
  return standsInFor.filter(
    (lent) => isDuring(lent, now) && lent.user_id !== request.excluded_user_id && isAmong(lent, request),
  );
}

/** Why this person may not decide this request, if there is a reason. With `now`, what they are lent then counts. */
export function ineligibility(
  person: Pick<Person, 'userId' | 'roles' | 'groups' | 'standsInFor'>,
  request: Deciders,
  now?: number,
): Ineligibility | undefined {
  if (!person.roles.includes('approver')) return 'not_an_approver';
  if (request.excluded_user_id === person.userId) return 'owns_the_key';
  const isLent = now !== undefined && lendersOf(person, request, now).length > 0;
  return isAmong(person, request) || isLent ? undefined : 'not_in_group';
}
