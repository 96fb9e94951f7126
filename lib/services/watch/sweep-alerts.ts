import { same } from '@/lib/core/canonical';
import type { Alert } from '@/lib/db/generated/client';
import type { AlertRule } from '@/lib/domain/watch/alert-kinds';
import { readConfigVersion } from '@/lib/log/config-versions';
import { causesOf } from '@/lib/queries/watch/alerts';
import type { Gate } from '@/lib/runtime/gate';
import { readAlertRules, ruleUnder } from './alert-rules';
import { recordAlerts } from './record-alerts';

/** More than these wait for the next sweep. */
const FIRED_AT_ONCE = 500;

/** Those that ended only because the configuration has changed their rule: the one that fired them would do so still. */
async function outruled(gate: Gate, tenant_id: string, rule: AlertRule, over: Alert[]): Promise<Alert[]> {
  if (over.length === 0) return [];
  const { prisma } = gate.db;
  const since = new Date(over.reduce((first, { fired_at }) => Math.min(first, fired_at.getTime()), Infinity));
  const later = await prisma.configVersion.findMany({
    where: { tenant_id, created_at: { gte: since } },
    select: { version: true, created_at: true },
    orderBy: { version: 'asc' },
  });
  const replacedBy = ({ fired_at }: Alert) => later.find(({ created_at }) => created_at >= fired_at)?.version;
  const found: Alert[] = [];
  for (const version of new Set(over.flatMap((alert) => replacedBy(alert) ?? []))) {
    const then = await ruleUnder(
      prisma,
      (await readConfigVersion(prisma, tenant_id, version - 1)).config,
      rule.kind,
    );
    if (same(then, rule)) continue;
    const subjects = new Set((await causesOf(gate, tenant_id, then)).map(({ subject }) => subject));
    found.push(...over.filter((alert) => replacedBy(alert) === version && subjects.has(alert.subject)));
  }
  return found;
}

/** Fires the alerts whose cause is new, and resolves those whose cause has gone. Each commits with its notices. */
export async function sweepAlerts(gate: Gate, tenant_id: string): Promise<void> {
  for (const rule of await readAlertRules(gate, tenant_id)) {
    const { kind } = rule;
    const causes = new Map((await causesOf(gate, tenant_id, rule)).map((cause) => [cause.subject, cause]));
    const open = await gate.db.prisma.alert.findMany({ where: { tenant_id, open_key: { not: null }, kind } });
    const over = open.filter(({ subject }) => !causes.delete(subject));
    const fresh = [...causes.values()].slice(0, FIRED_AT_ONCE);
    if (over.length + fresh.length === 0) continue;
    const withdrawn = rule.enabled ? await outruled(gate, tenant_id, rule, over) : over;
    const now = new Date(gate.clock.now());
    await gate.db.prisma.$transaction(
      async (tx) => {
        await recordAlerts(tx, tenant_id, rule, { over: withdrawn, withdrawn: true }, now);
        // It passes over those that have ended by now.
        await recordAlerts(tx, tenant_id, rule, { fresh, over, withdrawn: false }, now);
      },
      { maxWait: 30_000, timeout: 30_000 },
    );
  }
}
