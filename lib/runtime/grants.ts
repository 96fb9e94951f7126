import { difference } from 'es-toolkit';
import { same } from '@/lib/core/canonical';
import { LIMITS } from '@/lib/core/limits';
import { cameLater } from '@/lib/domain/access';
import { covers, type Likeness, type Scope } from '@/lib/domain/grants/scope';
import { ineligibility } from '@/lib/domain/permissions';
import type { Policy } from '@/lib/domain/policy/compile';
import type { Authority } from '@/lib/domain/run/authority';
import type { GrantUse } from '@/lib/domain/run/events';
import type { RunState } from '@/lib/domain/run/state';
import { type Given, readGrants } from '@/lib/log/grants';
import { readBlobs } from '@/lib/log/read-blobs';
import type { Gate } from './gate';

/** A grant that has seen more changes of the configuration than this ends. */
const VERSIONS = 50;

/** Every version since counts, so a change that was taken back does not bring the grant back. */
async function isAsRegistered(
  gate: Gate,
  { tenantId, configVersion }: Authority,
  { context, step }: Given,
): Promise<boolean> {
  const termsOf = ({ tools, contexts }: Policy) => {
    const [tool, spec] = [tools.get(step.tool), contexts.get(context)?.spec];
    return [tool?.spec, tool?.digest, spec?.environment, spec?.grants !== false];
  };
  const since = step.gave.config_version;
  if (configVersion - since > VERSIONS) return false;
  const then = termsOf(await gate.authorities.policy(tenantId, since));
  for (let version = since + 1; version <= configVersion; version++)
    if (!same(then, termsOf(await gate.authorities.policy(tenantId, version)))) return false;
  return true;
}

/** Of some grants, those whose giver and registration still stand, each with what it covers. An erased one does not. */
export async function standingAmong(
  gate: Gate,
  authority: Authority,
  given: Given[],
): Promise<(Given & { scope: Scope })[]> {
  const refs = given.map(({ run_id, step }) => ({ run_id, digest: step.gave.scope_digest }));
  const blobs = await readBlobs(gate.db, authority.tenantId, refs);
  const standing = [];
  for (const grant of given) {
    const { gave, approval } = grant.step;
    const [giver, scope] = [authority.people.get(gave.user_id), blobs.get<Scope>(gave.scope_digest)];
    const own = { ...approval, groups: difference(approval.groups, approval.escalated ?? []) };
    const mayStill =
      giver && !ineligibility(giver, own) && !cameLater(giver, { groups: own.groups, opened_at: gave.at });
    if (scope && mayStill && (await isAsRegistered(gate, authority, grant)))
      standing.push({ ...grant, scope });
  }
  return standing;
}

interface Wanted {
  run: Pick<RunState, 'run_id' | 'context' | 'agent'>;
  tool: string;
  like: Likeness;
  /** The key's owner, unless the context lets them approve its calls. */
  excluded?: string;
  /** The grant that has allowed the call already. It has to stand still, and need have no use or time left. */
  used?: GrantUse;
}

export async function findGrant(
  gate: Gate,
  authority: Authority,
  now: number,
  wanted: Wanted,
): Promise<{ grant: GrantUse; untilMs: number } | undefined> {
  const { run, tool, like, excluded, used } = wanted;
  const found = await readGrants(
    gate.db,
    authority.tenantId,
    used ? now - LIMITS.grantMinutes * 60_000 : now,
    { agent: run.agent, tool },
  );
  const fitting = found.filter(({ run_id, context, uses, step: { gave } }) => {
    const isOpen = used ? used.grant_id === gave.grant_id : uses < LIMITS.grantUses;
    return (
      isOpen &&
      context === run.context &&
      gave.user_id !== excluded &&
      (!gave.this_run || run_id === run.run_id)
    );
  });
  const grant = (await standingAmong(gate, authority, fitting)).find(({ scope }) => covers(scope, like));
  if (!grant) return undefined;
  const { grant_id, by, until } = grant.step.gave;
  return { grant: used ?? { grant_id, by, use: grant.uses + 1 }, untilMs: Date.parse(until) };
}
