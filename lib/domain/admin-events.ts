import type { AutonomyLevel, Role } from '@/lib/core/vocabulary';
import type { Stop } from './run/authority';

export const ADMIN_STREAM = 'admin';

/** The events of a tenant's own stream. They are a stored format: add to them, and never change a meaning. */
export interface AdminPayloads {
  tenant_created: Record<string, never>;
  /** `changes` are short lines such as `tool write_file changed`. */
  config_changed: { version: number; digest: string; source: string; changes: string[] };
  member_set: { user_id: string; email: string; roles: Role[]; groups: string[] };
  member_removed: { user_id: string; email: string };
  password_set: { user_id: string };
  token_created: { token_id: string; user_id: string };
  token_revoked: { token_id: string };
  key_created: { key_id: string; context: string; agent: string; owner_user_id?: string };
  key_revoked: { key_id: string };
  stop_set: Stop & { reason: string };
  stop_lifted: Stop;
  autonomy_changed: {
    context: string;
    agent: string;
    tool: string;
    from: AutonomyLevel;
    to: AutonomyLevel;
    cause: 'rejections' | 'spot_checks' | 'admin';
    count?: number;
    reason?: string;
  };
}

export type AdminEvent = {
  [T in keyof AdminPayloads]: { event_type: T; payload: AdminPayloads[T] };
}[keyof AdminPayloads];
