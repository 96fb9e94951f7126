import type { AutonomyLevel, Role, Stop } from '@/lib/core/vocabulary';
import type { Terms } from '@/lib/domain/config/credentials/terms';
import type { ContractVerdict } from '@/lib/domain/config/servers/contract';
import type { Enrolment } from '@/lib/domain/passkeys/enrolment';

export const ADMIN_STREAM = 'admin';

/** On a change that widened privilege, or named a program to run: who stood behind it. */
export interface Review {
  by: 'second_admin' | 'sole_admin' | 'operator';
  widens: string[];
  change_id?: string;
  proposed_by?: string;
}

/** The gate's word that these runs, or their content, went by the tenant's retention. */
export interface Removal {
  run_ids: string[];
  /** The period that they had outlived, and the version of the configuration that set it. */
  days: number;
  config_version: number;
  /** The time of the latest event of any of them. */
  active_at: string;
  /** By the key that seals the log, since a seal alone holds whatever was written to the database. */
  key_id: string;
  signature: string;
}

/** The events of a tenant's own stream. They are a stored format: add to them, and never change a meaning. */
export interface AdminPayloads {
  tenant_created: Record<string, never>;
  /** `changes` are short lines such as `tool write_file changed`. */
  config_changed: { version: number; digest: string; source: string; changes: string[]; review?: Review };
  /** `digest` is of the change's edits. */
  change_proposed: { change_id: string; digest: string; changes: string[]; waits_for: 'admin' | 'operator' };
  /** A change to people is put in force by the events that follow. One to the configuration is `config_changed`. */
  change_confirmed: { change_id: string; review: Review };
  change_closed: { change_id: string; status: 'rejected' | 'withdrawn' };
  stop_set: Stop & { reason: string };
  stop_lifted: Stop;
  autonomy_changed: {
    context: string;
    agent: string;
    tool: string;
    from: AutonomyLevel;
    to: AutonomyLevel;
    cause: 'rejections' | 'spot_checks' | 'admin';
    /** The level holds only for these sorts of a parsed call. */
    sorts?: string[];
    count?: number;
    reason?: string;
  };
  grant_revoked: { grant_id: string };
  member_set: { user_id: string; email: string; roles: Role[]; groups: string[] };
  /** The identity provider gave a new address for the same subject. */
  member_renamed: { user_id: string; email: string; former_email: string };
  member_removed: { user_id: string; email: string };
  absence_set: {
    user_id: string;
    email: string;
    starts_at: string;
    ends_at: string;
    stand_in_id?: string;
    stand_in?: string;
  };
  absence_ended: { user_id: string; email: string };
  /** `service` is the kind of chat app and its address, and `account` that service's id of the person. */
  chat_linked: { user_id: string; email: string; service: string; account: string };
  chat_unlinked: AdminPayloads['chat_linked'];
  invitation_created: { invitation_id: string; email: string; roles: Role[]; groups: string[] };
  invitation_accepted: { invitation_id: string; email: string };
  invitation_withdrawn: { invitation_id: string; email: string };
  sso_rule_set: { provider_group: string; roles: Role[]; groups: string[] };
  sso_rule_removed: { provider_group: string };
  password_set: { user_id: string };
  /** `passkey_id` is its fingerprint. It signs no vote until it is confirmed. */
  passkey_added: { passkey_id: string; user_id: string; name: string; rp_id: string; public_key: string };
  passkey_confirmed: { passkey_id: string; user_id: string; enrolment: Enrolment };
  passkey_removed: { passkey_id: string; user_id: string; reason?: string };
  token_created: { token_id: string; user_id: string };
  token_revoked: { token_id: string };
  key_created: { key_id: string; context: string; agent: string; owner_user_id?: string };
  /** `reason` is given when nobody asked for it by name. */
  key_revoked: { key_id: string; reason?: string };
  /** Follows the `key_created` of a key that a person gave an app by signing in. `app_name` is the app's own claim. */
  app_connected: {
    key_id: string;
    context: string;
    app_name: string;
    app_host: string;
    redirect_uri: string;
  };
  /** With no owner, the account is shared. */
  server_connected: { server: string; owner_user_id?: string; issuer: string; environments: string[] };
  server_disconnected: { server: string; owner_user_id?: string; reason?: string };
  /** No event holds a credential's value, or anything from which one could be guessed. */
  credential_set: { name: string; owner_user_id?: string; version: number; terms: Terms };
  credential_revoked: { name: string; owner_user_id?: string };
  /** A hold and its release are versions of the configuration, and so are `config_changed` events. */
  contract_tested: { tool: string; context: string; run_id: string; verdict: ContractVerdict };
  blob_erased: { stream_id: string; digest: string; reason: string };
  /** `blobs` has, for each run, how many were erased. */
  content_removed: Removal & { blobs: number[] };
  /** `leaves` has their places in the tenant's tree: by turns, how many to pass over and how many went. */
  runs_removed: Removal & { leaves: number[] };
  legal_hold_placed: { run_id: string; reason: string };
  legal_hold_lifted: { run_id: string; reason: string };
  /** Rows outside the log, such as saved tests, that held a text which a person had erased. */
  rows_erased: { table: string; rows: number; reason: string };
  /** No event holds a channel's address or secret. */
  channel_set: {
    name: string;
    kind: string;
    shown: string;
    topics: string[];
    groups: string[];
    risk_levels: string[];
    /** Of a chat app. */
    decides?: boolean;
  };
  channel_removed: { name: string; undelivered: number };
  alert_rule_set: {
    kind: string;
    enabled: boolean;
    threshold: number;
    min_samples: number;
    window_hours: number;
    escalate_to?: string | null;
  };
}

export type AdminEvent = {
  [T in keyof AdminPayloads]: { event_type: T; payload: AdminPayloads[T] };
}[keyof AdminPayloads];
