import { useTranslations } from 'next-intl';
import { ServerWords } from '@/components/ui/server-words';
import type { Finding } from '@/lib/views/config/form/read-typed';

export function FindingLines({ findings }: { findings: Finding[] }) {
  const [t, common] = [useTranslations('editor'), useTranslations('common')];
  return findings.map((finding, at) => (
    <span key={at} className="block">
      {finding.line !== undefined && t('atLine', { line: finding.line })}
      {'fault' in finding ? (
        t(`faults.${finding.fault}`)
      ) : (
        <ServerWords message={finding.message} otherwise={common('notValid')} />
      )}
    </span>
  ));
}
