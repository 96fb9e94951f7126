import { CircleCheck, CircleQuestionMark, CircleX, type LucideIcon } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import { type Verdict, VERDICTS } from '@/lib/core/wire-suites';

const LOOKS: Record<Verdict, [Tone, LucideIcon]> = {
  passed: ['ok', CircleCheck],
  failed: ['danger', CircleX],
  inconclusive: ['warn', CircleQuestionMark],
};

/** With a count, it is of the cases that had the verdict. */
export function VerdictBadge({ verdict, count }: { verdict: Verdict; count?: number }) {
  const t = useTranslations('suites');
  const [tone, Icon] = LOOKS[verdict];
  return (
    <Badge tone={tone}>
      <Icon aria-hidden />
      {count === undefined ? t(`verdicts.${verdict}`) : t(`counts.${verdict}`, { count })}
    </Badge>
  );
}

export function ReportCounts({ report }: { report: Record<Verdict, number> }) {
  return VERDICTS.map(
    (verdict) =>
      report[verdict] > 0 && <VerdictBadge key={verdict} verdict={verdict} count={report[verdict]} />,
  );
}
