'use client';

import { useTranslations } from 'next-intl';
import { acknowledgeAlertAction, setAlertRuleAction } from '@/app/(console)/(watch)/alerts/actions';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { RowTitle } from '@/components/ui/rows';
import { Time } from '@/components/ui/time';
import { ALERTS } from '@/lib/domain/watch/alert-kinds';
import type { AlertRuleItem } from '@/lib/services/watch/alert-rules';
import type { AlertItem } from '@/lib/services/watch/list-alerts';

const TONES = { firing: 'danger', acknowledged: 'warn', resolved: 'ok', withdrawn: 'neutral' } as const;

export function AlertRow({ alert, allowed }: { alert: AlertItem; allowed: boolean }) {
  const t = useTranslations('alerts');
  const { id, kind, status, value, subject, acknowledged_by, resolved_at } = alert;
  return (
    <li>
      <RowTitle title={t(`kinds.${kind}.label`)} href={alert.path}>
        {alert.tool && `${alert.tool} · `}
        {t(`kinds.${kind}.fired`, { value, subject })} · <Time value={alert.fired_at} />
        {resolved_at && (
          <>
            {' '}
            – <Time value={resolved_at} />
          </>
        )}
        {acknowledged_by && ` · ${t('takenBy', { by: acknowledged_by })}`}
      </RowTitle>
      <Badge tone={TONES[status]}>{t(`status.${status}`)}</Badge>
      {status === 'firing' && (
        <ActionDialog
          size="sm"
          label={t('acknowledge')}
          description={t('acknowledgeHow')}
          disabledReason={allowed ? undefined : t('needsRole')}
          given={{ id }}
          action={acknowledgeAlertAction}
        />
      )}
    </li>
  );
}

export function AlertRuleRow({ rule, allowed }: { rule: AlertRuleItem; allowed: boolean }) {
  const t = useTranslations('alerts');
  const { kind, enabled, threshold, min_samples, window_hours, escalate_to, configured } = rule;
  const { unit } = ALERTS[kind];
  const number = (name: string, label: string, value: number) => (
    <Field label={label}>
      <Input
        name={name}
        type="number"
        step="any"
        min={0}
        required
        defaultValue={Number(value.toPrecision(12))}
      />
    </Field>
  );
  return (
    <li>
      <RowTitle title={t(`kinds.${kind}.label`)}>
        {t(`kinds.${kind}.rule`, { threshold, min_samples, window_hours })}{' '}
        {escalate_to && t('escalates', { group: escalate_to })}
      </RowTitle>
      {configured && <Badge>{t('configured')}</Badge>}
      {!enabled && <Badge>{t('off')}</Badge>}
      <ActionDialog
        size="sm"
        label={t('edit')}
        title={t(`kinds.${kind}.label`)}
        submit={t('save')}
        disabledReason={configured ? t('changeInFile') : allowed ? undefined : t('adminsOnly')}
        given={{ kind }}
        action={setAlertRuleAction}
      >
        <Checkbox name="enabled" label={t('on')} defaultChecked={enabled} />
        {unit === 'share' && number('percent', t('units.share'), threshold * 100)}
        {(unit === 'count' || unit === 'minutes') && number('threshold', t(`units.${unit}`), threshold)}
        {'window_hours' in ALERTS[kind] && (
          <>
            {number('window_hours', t('window'), window_hours)}
            {number('min_samples', t('samples'), min_samples)}
          </>
        )}
        <Field label={t('escalate')} hint={t('escalateHow')}>
          <Input name="escalate_to" defaultValue={escalate_to ?? ''} />
        </Field>
      </ActionDialog>
    </li>
  );
}
