import { ADMIN_STREAM, type AdminEvent } from '@/lib/domain/admin-events';
import { SHARED } from '@/lib/domain/config/credentials/terms';
import { findEvents } from '@/lib/queries/audit/events';
import { ADMIN_TABLES, type AdminTable, readAdminTables, type Row } from '@/lib/queries/audit/tables';
import { PAGE } from '@/lib/queries/audit/walks';
import { tableProblem } from './compare-rows';
import type { Verification } from './verification';

function effectOf({ event_type, payload }: AdminEvent): [AdminTable, 'set' | 'remove', Row] | undefined {
  switch (event_type) {
    case 'member_set':
      return [
        'memberships',
        'set',
        { user_id: payload.user_id, roles: payload.roles, groups: payload.groups },
      ];
    case 'member_removed':
      return ['memberships', 'remove', payload];
    case 'absence_set': {
      const { user_id, stand_in_id, starts_at, ends_at } = payload;
      return ['absences', 'set', { user_id, stand_in_id, starts_at, ends_at }];
    }
    case 'absence_ended':
      return ['absences', 'remove', payload];
    case 'chat_linked':
    case 'chat_unlinked': {
      const { user_id, service, account } = payload;
      return [
        'chat_accounts',
        event_type === 'chat_linked' ? 'set' : 'remove',
        { user_id, service, account },
      ];
    }
    case 'invitation_created': {
      const { invitation_id: id, ...invited } = payload;
      return ['invitations', 'set', { id, ...invited }];
    }
    case 'invitation_accepted':
    case 'invitation_withdrawn':
      return ['invitations', 'remove', { id: payload.invitation_id }];
    case 'sso_rule_set':
      return ['sso_rules', 'set', payload];
    case 'sso_rule_removed':
      return ['sso_rules', 'remove', payload];
    case 'token_created':
      return ['person_tokens', 'set', { id: payload.token_id, user_id: payload.user_id }];
    case 'token_revoked':
      return ['person_tokens', 'remove', { id: payload.token_id }];
    case 'passkey_added': {
      const { passkey_id: id, user_id, public_key } = payload;
      return ['passkeys', 'set', { id, user_id, public_key }];
    }
    case 'passkey_removed':
      return ['passkeys', 'remove', { id: payload.passkey_id }];
    case 'key_created': {
      const { key_id: id, context, agent, owner_user_id } = payload;
      return ['agent_keys', 'set', { id, context, agent, owner_user_id }];
    }
    case 'key_revoked':
      return ['agent_keys', 'remove', { id: payload.key_id }];
    case 'credential_set':
      return [
        'credentials',
        'set',
        { name: payload.name, owner_id: payload.owner_user_id ?? SHARED, version: payload.version },
      ];
    case 'credential_revoked':
      return ['credentials', 'remove', { name: payload.name, owner_id: payload.owner_user_id ?? SHARED }];
    case 'server_connected':
    case 'server_disconnected':
      return [
        'server_connections',
        event_type === 'server_connected' ? 'set' : 'remove',
        { server: payload.server, owner_id: payload.owner_user_id ?? SHARED },
      ];
    case 'channel_set':
      return ['channels', 'set', payload];
    case 'channel_removed':
      return ['channels', 'remove', payload];
    case 'alert_rule_set':
      return ['alert_rules', 'set', { ...payload }];
    case 'legal_hold_placed':
    case 'legal_hold_lifted':
      return ['legal_holds', event_type === 'legal_hold_placed' ? 'set' : 'remove', payload];
    case 'stop_set':
    case 'stop_lifted':
      return [
        'stops',
        event_type === 'stop_set' ? 'set' : 'remove',
        { scope: payload.scope, name: payload.name },
      ];
    case 'autonomy_changed':
      return [
        'autonomy',
        'set',
        {
          context: payload.context,
          agent: payload.agent,
          tool: payload.tool,
          level: payload.to,
          sorts: payload.sorts ?? [],
        },
      ];
    default:
      return undefined;
  }
}

/** Nobody has a role, a key or a credential that the tenant's own stream did not give them. */
export async function checkAdminTables(check: Verification): Promise<void> {
  for await (const tenant_id of check.tenants()) {
    const stream = { tenant_id, stream_id: ADMIN_STREAM };
    const [stored] = await readAdminTables(check.db, tenant_id);
    if (!stored || check.isFaulty(stream)) continue;
    const logged = new Map(
      (Object.keys(ADMIN_TABLES) as AdminTable[]).map((name) => [name, new Map<string, Row>()]),
    );
    for (let after = 0; after < stored.seq; after += PAGE) {
      const toSeq = Math.min(after + PAGE, stored.seq);
      const rows = await findEvents(check.db, tenant_id, { afterSeq: after, toSeq });
      for (const effect of rows.map(({ body }) => effectOf(JSON.parse(body) as AdminEvent))) {
        if (!effect) continue;
        const [name, action, row] = effect;
        const key = JSON.stringify(ADMIN_TABLES[name].key.map((column) => row[column]));
        if (action === 'set') logged.get(name)?.set(key, row);
        else logged.get(name)?.delete(key);
      }
    }
    for (const [name, rows] of logged) {
      const problem = tableProblem(
        { name, key: ADMIN_TABLES[name].key, logged: [...rows.values()] },
        stored[name],
      );
      if (problem) check.fault(stream, problem);
    }
  }
}
