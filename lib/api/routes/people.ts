import { staffRoute } from '@/lib/api/route';
import { Page } from '@/lib/core/wire';
import { endAbsence, listAbsences, setAbsence, SetAbsence } from '@/lib/services/people/absence';
import { addUser, AddUser, removeUser } from '@/lib/services/people/add-user';
import { createKey, CreateKey } from '@/lib/services/people/create-key';
import { listInvitations, withdrawInvitation } from '@/lib/services/people/invitations';
import { invite, Invite } from '@/lib/services/people/invite';
import { listKeys } from '@/lib/services/people/list-keys';
import { listTenants } from '@/lib/services/people/list-tenants';
import { listUsers } from '@/lib/services/people/list-users';
import { revokeKey } from '@/lib/services/people/revoke-key';
import { revokeSessions } from '@/lib/services/people/sessions';
import { listSsoRules, removeSsoRule, SetRule, setSsoRule } from '@/lib/services/people/sso-rules';
import { listPasskeys } from '@/lib/services/people/passkeys/list';
import { removePasskey } from '@/lib/services/people/passkeys/remove';
import { createToken, CreateToken, listTokens, revokeToken } from '@/lib/services/people/tokens';

export const peopleRoutes = [
  staffRoute({
    method: 'GET',
    path: '/tenants',
    summary: 'List the tenants',
    anyTenant: true,
    input: Page,
    handle: ({ gate, who, query }) => listTenants(gate, who, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/users',
    summary: 'Add a person, or replace their roles and groups',
    input: AddUser,
    handle: ({ gate, who, body }) => addUser(gate, who, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/users',
    summary: 'List the tenant’s people',
    input: Page,
    handle: ({ gate, who, query }) => listUsers(gate, who, query),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/users/:email',
    summary: 'Remove a person, with their tokens and sessions',
    handle: ({ gate, who, path }) => removeUser(gate, who, path),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/users/:email/sessions',
    summary: 'End a person’s console sessions',
    handle: ({ gate, who, path }) => revokeSessions(gate, who, path),
  }),
  staffRoute({
    method: 'POST',
    path: '/tokens',
    summary: 'Create a token for yourself, or as the operator for anyone',
    input: CreateToken,
    handle: ({ gate, who, body }) => createToken(gate, who, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/tokens',
    summary: 'List people’s tokens, or as an approver your own',
    input: Page,
    handle: ({ gate, who, query }) => listTokens(gate, who, query),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/tokens/:id',
    summary: 'Revoke a token',
    handle: ({ gate, who, path }) => revokeToken(gate, who, path),
  }),
  staffRoute({
    method: 'GET',
    path: '/passkeys',
    summary: 'List people’s passkeys',
    input: Page,
    handle: ({ gate, who, query }) => listPasskeys(gate, who, query),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/passkeys/:id',
    summary: 'Remove a passkey',
    handle: ({ gate, who, path }) => removePasskey(gate, who, path),
  }),
  staffRoute({
    method: 'POST',
    path: '/keys',
    summary: 'Create a key for an agent',
    input: CreateKey,
    handle: ({ gate, who, body }) => createKey(gate, who, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/keys',
    summary: 'List agents’ keys',
    input: Page,
    handle: ({ gate, who, query }) => listKeys(gate, who, query),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/keys/:id',
    urgent: true,
    summary: 'Revoke a key',
    handle: ({ gate, who, path }) => revokeKey(gate, who, path),
  }),
  staffRoute({
    method: 'POST',
    path: '/invitations',
    summary: 'Invite a person, and answer with their link',
    input: Invite,
    handle: ({ gate, who, body }) => invite(gate, who, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/invitations',
    summary: 'List the open invitations',
    input: Page,
    handle: ({ gate, who, query }) => listInvitations(gate, who, query),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/invitations/:email',
    summary: 'Withdraw an invitation',
    handle: ({ gate, who, path }) => withdrawInvitation(gate, who, path),
  }),
  staffRoute({
    method: 'GET',
    path: '/sso-rules',
    summary: 'List the roles that the identity provider’s groups are given',
    input: Page,
    handle: ({ gate, who, query }) => listSsoRules(gate, who, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/sso-rules',
    summary: 'Give roles to a group of the identity provider',
    input: SetRule,
    handle: ({ gate, who, body }) => setSsoRule(gate, who, body),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/sso-rules/:provider_group',
    summary: 'Take a group’s roles away',
    handle: ({ gate, who, path }) => removeSsoRule(gate, who, path),
  }),
  staffRoute({
    method: 'GET',
    path: '/absences',
    summary: 'List who is away or will be, with their stand-ins',
    handle: ({ gate, who }) => listAbsences(gate, who),
  }),
  staffRoute({
    method: 'POST',
    path: '/absence',
    summary: 'Say when you are away, and name a stand-in',
    input: SetAbsence,
    handle: ({ gate, who, body }) => setAbsence(gate, who, body),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/absence',
    summary: 'End your absence',
    handle: ({ gate, who }) => endAbsence(gate, who),
  }),
];
