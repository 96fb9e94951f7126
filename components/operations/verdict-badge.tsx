import {
  CircleCheck,
  CircleMinus,
  CircleQuestionMark,
  Eye,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { EffectVerdict } from '@/lib/core/vocabulary';

const LOOKS: Record<EffectVerdict | 'observing', [Tone, LucideIcon]> = {
  observing: ['accent', Eye],
  recovered: ['ok', CircleCheck],
  no_effect: ['warn', CircleMinus],
  harmful: ['danger', TriangleAlert],
  inconclusive: ['high', CircleQuestionMark],
};

export function VerdictBadge({ verdict = 'observing' }: { verdict?: keyof typeof LOOKS }) {
  const t = useTranslations('operations.verdicts');
  const [tone, Icon] = LOOKS[verdict];
  return (
    <Badge tone={tone}>
      <Icon aria-hidden />
      {t(verdict)}
    </Badge>
  );
}
