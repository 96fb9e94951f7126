import { z } from 'zod';
import { NO_TENANT } from '@/lib/auth/operator';
import { same } from '@/lib/core/canonical';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { Role } from '@/lib/core/vocabulary';
import type { Transaction } from '@/lib/db/database';
import { type Edit, editsBetween, entryOf, type Setup } from '@/lib/domain/config/change/edits';
import { describeWidening, newPrograms } from '@/lib/domain/config/change/widenings';
import { serversInUse } from '@/lib/domain/config/definitions';
import { loadConfigFile } from '@/lib/domain/config/load';
import { planApply } from '@/lib/domain/config/plan-apply';
import { actorOf } from '@/lib/domain/permissions';
import { compilePolicy } from '@/lib/domain/policy/compile';
import { readConfigVersion, type StoredConfig } from '@/lib/log/config-versions';
import { askServers } from '@/lib/runtime/ask-servers';
import { type Forecast, forecastRetention } from '@/lib/runtime/erasure/forecast';
import { assess, type BacktestReport, refuseMasks, runBacktest } from '@/lib/services/config/changes/assess';
import { changeConfig } from '@/lib/services/config/changes/change-config';
import { configInForce } from '@/lib/services/config/changes/load-change';
import { submit, type Submitted } from '@/lib/services/config/changes/submit';
import { service } from '@/lib/services/service';
import { channelWarnings } from '@/lib/services/watch/channels/configured';
import { hasTooFewApprovers, toolsInUse } from '@/lib/views/watch/readiness-of-config';

/** Whether the console has changed anything since the last `apply`. Refuses a file that would undo it, unless `force`. */
async function checkConsoleChanges(
  tx: Transaction,
  current: StoredConfig,
  file: Setup,
  force: boolean,
): Promise<boolean> {
  const tenant_id = current.config.tenant;
  const applied = await tx.configVersion.aggregate({
    where: { tenant_id, source: 'apply' },
    _max: { version: true },
  });
  const lastApplied = await readConfigVersion(tx, tenant_id, applied._max.version ?? 0);
  const edits = editsBetween(lastApplied, current).filter(({ kind }) => kind !== 'definitions');
  const undone = edits.filter(({ kind, name, after }) => !same(after, entryOf(file, kind, name)));
  if (undone.length === 0 || force) return edits.length > 0;

  const names = undone.map(({ kind, name }) => `${kind} ${name}`).join(', ');
  const message = `The file would overwrite what was changed in the console since the last apply: ${names}. Bring it up to date with "trisluice export", or use --force.`;
  throw new GateError('config_conflict', message, {
    conflicts: undone.map(({ kind, name }) => ({ kind, name })),
  });
}

/** The console's own channels and alert rules are in no version, so `export` cannot bring them into a file. */
async function refuseTakeovers(tx: Transaction, tenant_id: string, diff: Edit[]): Promise<void> {
  const added = (of: Edit['kind']) =>
    diff.flatMap(({ kind, name, before }) => (kind === of && !before ? name : []));
  const channels = await tx.channel.findMany({ where: { tenant_id, name: { in: added('channel') } } });
  const rules = await tx.alertRule.findMany({ where: { tenant_id, kind: { in: added('alert_rule') } } });
  const conflicts = [
    ...channels.map(({ name }) => ({ kind: 'channel', name })),
    ...rules.map(({ kind }) => ({ kind: 'alert_rule', name: kind })),
  ];
  if (conflicts.length === 0) return;
  const names = conflicts.map(({ kind, name }) => `${kind} ${name}`).join(', ');
  const message = `The file would take the place of what was set in the console: ${names}. To let it, use --force.`;
  throw new GateError('config_conflict', message, { conflicts });
}

export const applyConfigInput = z.strictObject({
  text: z.string(),
  file_name: z.string().min(1).max(4096).default('configuration'),
  dry_run: z.boolean().default(false),
  /** Overwrite what was changed in the console since the last `apply`. */
  force: z.boolean().default(false),
  /** Change nothing, and run recorded calls through the file. */
  backtest: z.boolean().default(false),
});

export interface AppliedConfig {
  tenant: string;
  /** The version in force afterwards. */
  version: number;
  changes: string[];
  warnings: string[];
  /** The tools in use that can ask for more approvers than there are. */
  understaffed: string[];
  /** A new version was stored. */
  applied: boolean;
  /** The change waits for a second admin or the operator. */
  waiting?: { change_id: string; waits_for: 'admin' | 'operator' };
  widens: string[];
  backtest?: BacktestReport;
  /** What the periods of retention that it shortens take at once. */
  removes?: Forecast[];
}

export const applyConfig = service('configure', async (gate, who, input: unknown): Promise<AppliedConfig> => {
  const { text, file_name, dry_run, force, backtest } = parseInput(applyConfigInput, input);
  const file = loadConfigFile(text, file_name);
  const { config } = file;
  const tenant = who.tenantId === NO_TENANT ? config.tenant : who.tenantId;
  if (config.tenant !== tenant) {
    throw new GateError(
      'forbidden',
      `${file_name} is for the tenant "${config.tenant}", and this is "${tenant}".`,
    );
  }

  const seen = await configInForce(gate.db.prisma, tenant);
  refuseMasks(editsBetween(seen, { config, definitions: seen.definitions }));
  const barred = who.kind === 'operator' ? [] : newPrograms(seen.config, config).servers;
  const toAsk = serversInUse(config).filter(({ name }) => !barred.includes(name));
  const { answered, silent } = await askServers(gate, tenant, toAsk);
  const removes = await forecastRetention(gate, config, seen.config);
  const plan = async (current: StoredConfig, tx: Transaction) => {
    const draft = { config, definitions: planApply(current, file, answered).definitions };
    const assessment = assess(current, draft);
    if (!force && !backtest) await refuseTakeovers(tx, tenant, assessment.diff);
    const fromConsole = await checkConsoleChanges(tx, current, draft, force || backtest);
    // The file has caught up with the console. A version that says so lets a later file change those entries.
    if (fromConsole && assessment.changes.length === 0)
      assessment.changes.push('the console’s changes are now the file’s');
    const submitted: Submitted = { status: 'preview', version: current.version };
    return { current, draft, assessment, submitted };
  };

  const change = { tenantId: tenant, actor: actorOf(who), create: who.kind === 'operator' };
  const { current, draft, assessment, submitted } =
    dry_run || backtest
      ? await plan(await configInForce(gate.db.prisma, tenant), gate.db.prisma)
      : await changeConfig(gate, change, plan, async (tx, now, planned) => {
          // A channel can be made with no new version of the configuration.
          if (!force) await refuseTakeovers(tx, tenant, planned.assessment.diff);
          const { events, value } = await submit(tx, { ...planned, gate, who, source: 'apply', now });
          return { events, value: { ...planned, submitted: value } };
        });

  const policy = compilePolicy(config, draft.definitions);
  const unreachable = silent.map(({ server: { name }, cause }) => {
    const effect = policy.undiscovered.includes(name)
      ? 'the tools that it has not defined are unavailable until it does'
      : 'its earlier definitions are kept';
    return `server ${name} did not answer, so ${effect}: ${cause}`;
  });
  const members = await gate.db.prisma.membership.findMany({ where: { tenant_id: tenant } });
  const people = members.map(({ user_id, roles, groups }) => ({
    userId: user_id,
    roles: roles as Role[],
    groups,
  }));
  const { changes, warnings, widenings, waits_for } = assessment;
  const { version, status, change_id } = submitted;
  return {
    tenant,
    version,
    changes,
    warnings: [...unreachable, ...(await channelWarnings(gate, config)), ...warnings],
    understaffed: toolsInUse(policy).flatMap(({ spec }) =>
      hasTooFewApprovers(spec, people) ? spec.tool : [],
    ),
    applied: status === 'applied',
    waiting: change_id && waits_for ? { change_id, waits_for } : undefined,
    widens: widenings.map(describeWidening),
    removes: removes.length > 0 ? removes : undefined,
    backtest: backtest ? await runBacktest(gate, current, draft) : undefined,
  };
});
