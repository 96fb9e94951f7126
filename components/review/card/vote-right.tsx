import { useTranslations } from 'next-intl';
import type { ShownRight } from '@/lib/views/review/votes';

/** Under whose right a vote was cast. Of the voter's own, it says nothing. */
export function VoteRight({ stand_in_for, escalated_to }: ShownRight) {
  const t = useTranslations('discussion.right');
  const parts = [
    stand_in_for && t('standIn', { who: stand_in_for }),
    escalated_to && t('escalated', { group: escalated_to }),
  ].filter(Boolean);
  return parts.length > 0 && <span className="text-muted"> ({parts.join(' · ')})</span>;
}
