import { newId } from '@/lib/core/ids';
import { usesOf } from '@/lib/domain/config/credentials/destinations';
import { abilitiesOf, executorSchema } from '@/lib/domain/executors/kinds';
import type { Staff } from '@/lib/domain/permissions';
import type { Authority } from '@/lib/domain/run/authority';
import type { AlertKind } from '@/lib/domain/watch/alert-kinds';
import { readUncopied } from '@/lib/log/seals/copy-seals';
import type { Gate } from '@/lib/runtime/gate';
import { readInForce } from '@/lib/services/config/in-force';
import { listCredentials } from '@/lib/services/config/list-credentials';
import { service } from '@/lib/services/service';
import { CHECKLIST, type ChecklistItem, type Examined, type Readiness } from '@/lib/views/watch/readiness';
import {
  examine,
  examineConfiguration,
  ofTool,
  together,
  toolsInUse,
} from '@/lib/views/watch/readiness-of-config';
import { readAlertRules } from './alert-rules';
import { listChannels } from './list-channels';
import { examineAdministration, examineAgents, probe } from './readiness-from-log';

const LACKS_SHOWN = 20;
const KEY_ALERTS: AlertKind[] = [
  'slow_approvals',
  'low_rejection_rate',
  'block_rate_zero',
  'replay_failures',
];

/** Runs nothing of the tool's own, in a sandbox like its own. */
async function examineSandbox(gate: Gate, { tenantId, policy }: Authority): Promise<Examined> {
  const tools = toolsInUse(policy).filter(({ spec }) => abilitiesOf(spec.executor).program);
  const [tool] = tools;
  if (!tool) return { checked: 0, lacks: [] };
  const executor = executorSchema.parse({ kind: 'command', command: ['/bin/true'] });
  const job = {
    tenantId,
    tool: { ...tool, spec: { ...tool.spec, executor } },
    params: {},
    operationId: newId('read'),
  };
  const { status } = await gate.executors.execute(job);
  return examine(tools, ({ spec }) => [status !== 'succeeded' && ofTool('no_sandbox', spec.tool)]);
}

async function examineAlerts(gate: Gate, who: Staff): Promise<Examined> {
  const rules = (await readAlertRules(gate, who.tenantId)).filter(({ kind }) => KEY_ALERTS.includes(kind));
  const working = (await listChannels(gate, who)).items.filter(
    ({ failing, groups }) => !failing && groups.length === 0,
  );
  return together(
    examine(rules, ({ kind, enabled }) => [
      !enabled && { why: 'alert_off', name: kind, path: '/alerts?tab=rules' },
    ]),
    examine(['alerts'], (name) => {
      const taking = working.filter(({ topics }) => topics.includes(name));
      if (taking.length === 0) return [{ why: 'no_channel', name }];
      if (taking.some(({ delivered_at }) => delivered_at)) return [];
      return taking.map((channel) => ({
        why: 'channel_untried',
        name: channel.name,
        path: '/notifications',
      }));
    }),
  );
}

async function stagesOf(gate: Gate, tenant_id: string): Promise<Readiness['stages']> {
  const { step, approval, check } = gate.db.prisma;
  const { startedAt } = gate;
  const dayAgo = new Date(gate.clock.now() - 86_400_000);
  const survived = {
    tenant_id,
    status: 'approved',
    requested_at: { lt: startedAt },
    closed_at: { gt: startedAt },
  };
  return [
    {
      stage: 'audit_trail',
      path: '/audit?within=24h',
      count: await step.count({ where: { tenant_id, kind: 'call', created_at: { gte: dayAgo } } }),
    },
    {
      stage: 'least_privilege',
      path: '/audit?verdict=blocked',
      count: await step.count({ where: { tenant_id, status: 'blocked' } }),
    },
    { stage: 'approval', path: '/audit?verdict=approved', count: await approval.count({ where: survived }) },
    {
      stage: 'replay',
      path: '/dashboard?tab=replays',
      count: await check.count({ where: { tenant_id, kind: 'replay', ok: true } }),
    },
  ];
}

/** Each item is worked out now, from the configuration in force and from the log. */
export const getReadiness = service('read_config', async (gate, who): Promise<Readiness> => {
  const authority = await readInForce(gate, who);
  const { tenantId } = who;
  const { literals, egress, ...configured } = examineConfiguration(authority);
  const logged = (why: Parameters<typeof probe>[2]) => probe(gate, tenantId, why);
  const agents = await examineAgents(gate, tenantId);
  const named = new Set(usesOf(authority.policy.config).map(({ credential }) => credential));
  const credentials = (await listCredentials(gate, who)).items;
  const uncopied = await readUncopied(gate, tenantId);
  const protection = together(
    await logged('trigger_off'),
    await logged('unverified'),
    examine(uncopied ? [uncopied] : [], ({ problem }) => [{ why: 'seals_uncopied', name: problem }]),
  );
  const verified = (await gate.db.prisma.watch.findUnique({ where: { tenant_id: tenantId } }))
    ?.verified_leaves;

  const found: Record<ChecklistItem, Examined> = {
    ...configured,
    edits_rejudged: await logged('unjudged_edit'),
    credentials_injected: together(
      examine([...named], (name) => [
        !credentials.some((each) => each.name === name && each.state === 'set') && {
          why: 'credential_unset',
          name,
        },
      ]),
      examine(literals, (lack) => [lack]),
    ),
    contained: together(egress, await examineSandbox(gate, authority)),
    calls_logged: await logged('unlogged_call'),
    versions_logged: agents.versions,
    decisions_logged: await logged('unlogged_decision'),
    runs_replay: together(await logged('replay_differs'), { ...agents.models, checked: 0 }),
    log_protected: { ...protection, checked: verified ? protection.checked : 0 },
    alerts_heard: await examineAlerts(gate, who),
    changes_logged: await examineAdministration(gate, tenantId),
  };
  const items = (Object.keys(CHECKLIST) as ChecklistItem[]).map((item): Readiness['items'][number] => {
    const { checked, lacks } = found[item];
    const state = lacks.length > 0 ? 'fail' : checked > 0 ? 'pass' : 'unchecked';
    return {
      item,
      state,
      checked,
      lacks: lacks.slice(0, LACKS_SHOWN),
      more_lacks: Math.max(0, lacks.length - LACKS_SHOWN),
    };
  });
  return {
    ready: items.every(({ state }) => state !== 'fail'),
    items,
    stages: await stagesOf(gate, tenantId),
  };
});
