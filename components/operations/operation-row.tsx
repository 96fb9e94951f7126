import { ListTodo, Lock, Undo2 } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { AgentText } from '@/components/ui/agent-text';
import { Badge } from '@/components/ui/badge';
import { RowTitle } from '@/components/ui/rows';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import type { OperationItem } from '@/lib/views/operations/types';
import { operationLink } from '@/lib/web/links';
import { RollbackBadge } from './rollback-badge';
import { VerdictBadge } from './verdict-badge';

export function OperationBadges({ item }: { item: OperationItem }) {
  const t = useTranslations('operations.badges');
  const outdated = item.rollback_status === 'succeeded' && item.observation?.verdict === 'recovered';
  return (
    <>
      <StatusBadge status={item.status} />
      {item.holds_lock && (
        <Badge>
          <Lock aria-hidden />
          {t('lock')}
        </Badge>
      )}
      {item.observation && !outdated && <VerdictBadge verdict={item.observation.verdict} />}
      {item.task === 'open' && (
        <Badge tone="warn">
          <ListTodo aria-hidden />
          {t('task')}
        </Badge>
      )}
      {item.rollback_status && <RollbackBadge status={item.rollback_status} />}
      {item.undoes && (
        <Badge>
          <Undo2 aria-hidden />
          {t('undoes')}
        </Badge>
      )}
    </>
  );
}

export function OperationRow({ item }: { item: OperationItem }) {
  const t = useTranslations('operations');
  const { status, attempts, next_attempt_at, settled_by } = item;
  return (
    <li>
      <RowTitle title={item.tool} href={operationLink(item.operation_id)}>
        {item.summary && <AgentText text={item.summary} className="text-ink block" />}
        {item.resource && (
          <>
            <AgentText mono text={item.resource} foldAt={80} /> ·{' '}
          </>
        )}
        {item.agent} · {item.environment}{' '}
        {item.dispatched_at && (
          <>
            · <Time value={item.dispatched_at} />
          </>
        )}
        {status === 'unknown' && <p>{t(next_attempt_at ? 'trying' : 'yours', { attempts })}</p>}
        {settled_by && <p>{t(`settled.${settled_by}`)}</p>}
      </RowTitle>
      <OperationBadges item={item} />
    </li>
  );
}
