import { GateError } from '@/lib/core/errors';
import type { Role } from '@/lib/core/vocabulary';
import type { GrantedAt, SignIn } from './access';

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

/** Why this person may not decide this request, if there is a reason. */
export function ineligibility(
  person: Pick<Person, 'userId' | 'roles' | 'groups'>,
  request: { groups: string[]; excluded_user_id?: string | null },
): Ineligibility | undefined {
  if (!person.roles.includes('approver')) return 'not_an_approver';
  if (request.excluded_user_id === person.userId) return 'owns_the_key';
  const inGroup =
    request.groups.length === 0 || request.groups.some((group) => person.groups.includes(group));
  return inGroup ? undefined : 'not_in_group';
}
