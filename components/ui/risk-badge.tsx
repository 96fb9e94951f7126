import { ChevronDown, ChevronsUp, Equal, type LucideIcon, OctagonAlert } from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { RiskLevel } from '@/lib/core/vocabulary';
import { Badge } from './badge';
import type { Tone } from './tone';

const LOOKS: Record<RiskLevel, [Tone, LucideIcon]> = {
  low: ['neutral', ChevronDown],
  medium: ['warn', Equal],
  high: ['high', ChevronsUp],
  critical: ['danger', OctagonAlert],
};

export function RiskBadge({ risk, className }: { risk: RiskLevel; className?: string }) {
  const t = useTranslations('common');
  const [tone, Icon] = LOOKS[risk];
  return (
    <Badge tone={tone} className={className}>
      <Icon aria-hidden />
      <span className="sr-only">{t('riskLabel')} </span>
      {t(`risk.${risk}`)}
    </Badge>
  );
}
