import { Check, UserCheck } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Badge } from '@/components/ui/badge';
import { StatusBadge } from '@/components/ui/status-badge';
import type { AuditCall } from '@/lib/domain/audit/calls';

/** For a call that was let through: by whom, and then what came of it. */
export function VerdictBadges({ verdict, status }: Pick<AuditCall, 'verdict' | 'status'>) {
  const t = useTranslations('audit.verdict');
  if (verdict !== 'allowed' && verdict !== 'approved') return <StatusBadge status={verdict} />;
  return (
    <>
      <Badge>
        {verdict === 'allowed' ? <Check aria-hidden /> : <UserCheck aria-hidden />}
        {t(verdict)}
      </Badge>
      {status !== 'approved' && <StatusBadge status={status} />}
    </>
  );
}
