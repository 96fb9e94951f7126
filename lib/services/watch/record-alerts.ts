import { newId } from '@/lib/core/ids';
import type { Transaction } from '@/lib/db/database';
import type { AlertRule } from '@/lib/domain/watch/alert-kinds';
import { addDeliveries, routed } from '@/lib/log/deliveries';
import type { AlertCause } from '@/lib/queries/watch/alerts';
import { alertPath } from '@/lib/views/watch/alert-rules';
import type { Notice } from '@/lib/views/watch/notice';

interface AlertChanges {
  fresh?: AlertCause[];
  over: { id: string }[];
  /** Those that are `over` ended by a change of the rule, which says nothing of their cause. */
  withdrawn: boolean;
}

/** Only what this transaction changed is announced, so two nodes that sweep at once say nothing twice. */
export async function recordAlerts(
  tx: Transaction,
  tenant_id: string,
  rule: AlertRule,
  { fresh = [], over, withdrawn }: AlertChanges,
  now: Date,
) {
  const { kind } = rule;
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
    data: { open_key: null, resolved_at: now, withdrawn },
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
    ...ended.map(notice(withdrawn ? 'alert.withdrawn' : 'alert.resolved')),
  ]);
}
