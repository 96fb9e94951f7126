import { z } from 'zod';
import { NO_TENANT } from '@/lib/auth/operator';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { Transaction } from '@/lib/db/database';
import { serversInUse } from '@/lib/domain/config/definitions';
import { loadConfigFile } from '@/lib/domain/config/load';
import { planApply } from '@/lib/domain/config/plan-apply';
import { policyWarnings } from '@/lib/domain/config/warnings';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { compilePolicy } from '@/lib/domain/policy/compile';
import { changeTenant } from '@/lib/log/change-tenant';
import { emptyConfig, readConfig, storeConfig } from '@/lib/log/config-versions';
import { askServers } from '@/lib/runtime/ask-servers';
import type { Gate } from '@/lib/runtime/gate';

export const applyConfigInput = z.strictObject({
  text: z.string(),
  file_name: z.string().min(1).max(4096).default('configuration'),
  dry_run: z.boolean().default(false),
});

export interface AppliedConfig {
  tenant: string;
  /** The version in force afterwards. */
  version: number;
  changes: string[];
  warnings: string[];
  /** A new version was stored. */
  applied: boolean;
}

export async function applyConfig(gate: Gate, who: Staff, input: unknown): Promise<AppliedConfig> {
  authorise(who, 'configure');
  const { text, file_name, dry_run } = parseInput(applyConfigInput, input);
  const file = loadConfigFile(text, file_name);
  const { config } = file;
  const tenant = who.tenantId === NO_TENANT ? config.tenant : who.tenantId;
  if (config.tenant !== tenant) {
    throw new GateError(
      'forbidden',
      `${file_name} is for the tenant "${config.tenant}", and this is "${tenant}".`,
    );
  }

  const { answered, silent } = await askServers(gate, tenant, serversInUse(config));
  const plan = async (tx: Transaction) => {
    const before = (await readConfig(tx, tenant)) ?? emptyConfig(tenant);
    return { version: before.version, ...planApply(before, file, answered), applied: false };
  };

  const actor = actorOf(who);
  const { definitions, ...outcome } = dry_run
    ? await plan(gate.db.prisma)
    : await changeTenant(
        gate,
        { tenantId: tenant, actor, create: who.kind === 'operator' },
        async (tx, now) => {
          const planned = await plan(tx);
          const { definitions, changes } = planned;
          if (changes.length === 0) return { events: [], value: planned };
          const version = planned.version + 1;
          const event = await storeConfig(
            tx,
            { version, config, definitions },
            { source: 'apply', actor, now, changes },
          );
          return { events: [event], value: { ...planned, version, applied: true } };
        },
      );

  const policy = compilePolicy(config, definitions);
  const unreachable = silent.map(({ server: { name }, cause }) => {
    const effect = policy.undiscovered.includes(name)
      ? 'the tools that it has not defined are unavailable until it does'
      : 'its earlier definitions are kept';
    return `server ${name} did not answer, so ${effect}: ${cause}`;
  });
  return { tenant, ...outcome, warnings: [...unreachable, ...policyWarnings(policy)] };
}
