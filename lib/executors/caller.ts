import type { Context } from '@/lib/domain/config/schema';
import type { Authority } from '@/lib/domain/run/authority';

/** On whose behalf a target is reached. It decides which credentials are used, and which addresses. */
export interface Caller {
  /** Credentials are as they were at this version of the tenant's authority, or newer. */
  authorityVersion: number;
  context: Pick<Context, 'environment' | 'network_egress'>;
  runId: string;
  /** The person who owns the agent's key. */
  ownerId?: string;
}

/** Undefined once the context or the key is gone: a key that is unknown must not pass for one with no owner. */
export function callerOf(
  authority: Authority,
  run: { run_id: string; context: string },
  keyId: string,
): Caller | undefined {
  const context = authority.policy.contexts.get(run.context)?.spec;
  const key = authority.keys.get(keyId);
  return (
    context &&
    key && { authorityVersion: authority.version, context, runId: run.run_id, ownerId: key.ownerId }
  );
}
