import { LRUCache } from 'lru-cache';
import { GateError } from '@/lib/core/errors';
import { groupBy } from '@/lib/core/group-by';
import type { Role, Stop } from '@/lib/core/vocabulary';
import type { Database } from '@/lib/db/database';
import { readTogether } from '@/lib/db/read-together';
import type { GrantedAt } from '@/lib/domain/access';
import type { Config } from '@/lib/domain/config/schema';
import type { Agent, Person } from '@/lib/domain/permissions';
import { compilePolicy, compilingPolicy, type Policy } from '@/lib/domain/policy/compile';
import type { Definitions } from '@/lib/domain/policy/types';
import { autonomyKey, type Authority } from '@/lib/domain/run/authority';
import { standingOf } from '@/lib/domain/run/autonomy';
import { inTurns } from '@/lib/threads/in-turns';
import { withAbsences } from './absences';

const AUTHORITY_VERSION = 'SELECT authority_version FROM tenants WHERE id = $1';

/** Each tenant's configuration, keys, people and autonomy, cached by authority version. */
export class Authorities {
  private readonly latest = new Map<string, Authority>();
  /** A change fails every append that is under way, and all of them then ask for the same version. */
  private readonly loading = new Map<string, Promise<Authority>>();
  private readonly policies = new LRUCache<string, Promise<Policy>>({ max: 200 });

  constructor(private readonly db: Database) {}

  /** It may be out of date. Rely on it only through an append, which checks the version. */
  cached(tenantId: string): Authority | undefined {
    return this.latest.get(tenantId);
  }

  async current(tenantId: string): Promise<Authority> {
    const { rows } = await readTogether(this.db, ['authority_version', tenantId], () =>
      this.db.pool.query<{ authority_version: number }>({
        name: 'authority_version',
        text: AUTHORITY_VERSION,
        values: [tenantId],
      }),
    );
    if (!rows[0]) throw new GateError('tenant_not_found', `There is no tenant "${tenantId}".`);
    return this.atLeast(tenantId, rows[0].authority_version);
  }

  async atLeast(tenantId: string, version: number): Promise<Authority> {
    const known = this.latest.get(tenantId);
    if (known && known.version >= version) return known;
    const key = `${version} ${tenantId}`;
    const loading = this.loading.get(key) ?? this.load(tenantId).finally(() => this.loading.delete(key));
    this.loading.set(key, loading);
    const loaded = await loading;
    if (loaded.version > (this.latest.get(tenantId)?.version ?? -1)) this.latest.set(tenantId, loaded);
    return loaded;
  }

  /** A stored version of the configuration. Version 0 is the empty one that a tenant starts with. */
  policy(tenantId: string, configVersion: number): Promise<Policy> {
    const key = `${configVersion} ${tenantId}`;
    let policy = this.policies.get(key);
    if (!policy) {
      policy = this.compile(tenantId, configVersion);
      this.policies.set(key, policy);
      policy.catch(() => this.policies.delete(key));
    }
    return policy;
  }

  private async compile(tenant_id: string, version: number): Promise<Policy> {
    if (version === 0) return compilePolicy({ tenant: tenant_id, servers: [], tools: [], contexts: [] }, {});
    const row = await this.db.prisma.configVersion.findUniqueOrThrow({
      where: { tenant_id_version: { tenant_id, version } },
    });
    return inTurns(
      compilingPolicy(JSON.parse(row.config) as Config, JSON.parse(row.definitions) as Definitions),
    );
  }

  // The version is read first, so the rest is never older than it says. If it is newer, appends fail and reload.
  private async load(tenantId: string): Promise<Authority> {
    const { prisma } = this.db;
    const where = { tenant_id: tenantId };
    const tenant = await prisma.tenant.findUniqueOrThrow({ where: { id: tenantId } });
    const [policy, keys, members, levels, stops, absences, passkeys] = await Promise.all([
      this.policy(tenantId, tenant.config_version),
      prisma.agentKey.findMany({ where: { ...where, revoked_at: null } }),
      prisma.membership.findMany({ where, include: { user: true } }),
      prisma.autonomy.findMany({ where }),
      prisma.stop.findMany({ where, select: { scope: true, name: true } }),
      prisma.absence.findMany({ where, orderBy: { user_id: 'asc' } }),
      prisma.passkey.findMany({
        where: { ...where, enrolment: { not: null } },
        select: { id: true, user_id: true },
        orderBy: { id: 'asc' },
      }),
    ]);
    const passkeysOf = groupBy(passkeys, ({ user_id }) => user_id);
    const agents = keys.map(({ id, context, agent, owner_user_id }): Agent => {
      return { kind: 'agent', tenantId, keyId: id, context, agent, ownerId: owner_user_id ?? undefined };
    });
    const people = members.map(({ user, roles, groups, granted_at, by_sso }): Person => ({
      kind: 'person',
      tenantId,
      userId: user.id,
      email: user.email,
      roles: roles as Role[],
      groups,
      grantedAt: granted_at === '{}' ? undefined : (JSON.parse(granted_at) as GrantedAt),
      bySso: by_sso,
      passkeys: passkeysOf.get(user.id)?.map(({ id }) => id),
    }));
    return {
      tenantId,
      version: tenant.authority_version,
      configVersion: tenant.config_version,
      policy,
      stops: stops as Stop[],
      keys: new Map(agents.map((agent) => [agent.keyId, agent])),
      people: withAbsences(people, absences),
      autonomy: new Map(levels.map((row) => [autonomyKey(row, row.tool), standingOf(row)])),
    };
  }
}
