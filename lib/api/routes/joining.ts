import { Page } from '@/lib/core/wire';
import { staffRoute } from '@/lib/api/route';
import { invite, Invite } from '@/lib/services/invitations/create';
import { listInvitations } from '@/lib/services/invitations/list';
import { withdrawInvitation } from '@/lib/services/invitations/withdraw';
import { listSsoRules, removeSsoRule, SetRule, setSsoRule } from '@/lib/services/sso/rules';

export const joiningRoutes = [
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
];
