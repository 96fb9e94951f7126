import { newId } from '@/lib/core/ids';
import type { Transaction } from '@/lib/db/database';
import { alertPath, type AlertRule } from '@/lib/domain/alerts/rules';
import type { Notice } from '@/lib/domain/notify/notice';
import { addDeliveries, routed } from '@/lib/log/deliveries';
import type { Gate } from '@/lib/runtime/gate';
import { causesOf, type AlertCause } from './causes';
import { readAlertRules } from './rules';

/** More than these wait for the next sweep. */
const FIRED_AT_ONCE = 500;

/** Fires the alerts whose cause is new, and resolves those whose cause has gone. Each commits with its notices. */
export async function sweepAlerts(gate: Gate, tenant_id: string): Promise<void> {
  for (const rule of await readAlertRules(gate.db.prisma, tenant_id)) {
    const { kind } = rule;
    const causes = new Map((await causesOf(gate, tenant_id, rule)).map((cause) => [cause.subject, cause]));
    const open = await gate.db.prisma.alert.findMany({ where: { tenant_id, open_key: { not: null }, kind } });
    const over = open.filter(({ subject }) => !causes.delete(subject));
    const fresh = [...causes.values()].slice(0, FIRED_AT_ONCE);
    if (over.length + fresh.length > 0)
      await gate.db.prisma.$transaction((tx) => record(gate, tx, tenant_id, rule, fresh, over), {
        maxWait: 30_000,
        timeout: 30_000,
      });
  }
}

/** Only what this transaction changed is announced, so two nodes that sweep at once say nothing twice. */
async function record(
  gate: Gate,
  tx: Transaction,
  tenant_id: string,
  rule: AlertRule,
  fresh: AlertCause[],
  over: { id: string }[],
) {
  const { kind } = rule;
  const now = new Date(gate.clock.now());
  const fired = await tx.alert.createManyAndReturn({
    data: fresh.map(({ subject, value }) => ({
      tenant_id,
      id: newId('alr'),
      kind,
      subject,
      value,
      open_key: `${kind} ${subject}`,
      fired_at: now,
    })),
    skipDuplicates: true,
  });
  const resolved = await tx.alert.updateManyAndReturn({
    where: { tenant_id, id: { in: over.map(({ id }) => id) }, resolved_at: null },
    data: { open_key: null, resolved_at: now },
  });
  const notice =
    (type: Notice['type']) =>
    ({ id, subject }: { id: string; subject: string }) => {
      const { tool, risk_level, groups = [] } = fresh.find((cause) => cause.subject === subject) ?? {};
      const told = { type, path: alertPath(kind, subject), alert: kind, alert_id: id, tool, risk_level };
      return routed(
        { ...told, groups: rule.escalate_to ? [...groups, rule.escalate_to] : groups },
        now.toISOString(),
      );
    };
  // That a request has closed is no news.
  const ended = kind === 'request_near_sla' ? [] : resolved;
  await addDeliveries(tx, tenant_id, [
    ...fired.map(notice('alert.fired')),
    ...ended.map(notice('alert.resolved')),
  ]);
}
