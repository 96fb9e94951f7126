import type { Role } from '@/lib/core/vocabulary';

export interface PeoplePayloads {
  member_set: { user_id: string; email: string; roles: Role[]; groups: string[] };
  member_removed: { user_id: string; email: string };
  invitation_created: { invitation_id: string; email: string; roles: Role[]; groups: string[] };
  invitation_accepted: { invitation_id: string; email: string };
  invitation_withdrawn: { invitation_id: string; email: string };
  sso_rule_set: { provider_group: string; roles: Role[]; groups: string[] };
  sso_rule_removed: { provider_group: string };
  password_set: { user_id: string };
  token_created: { token_id: string; user_id: string };
  token_revoked: { token_id: string };
  key_created: { key_id: string; context: string; agent: string; owner_user_id?: string };
  key_revoked: { key_id: string };
}
