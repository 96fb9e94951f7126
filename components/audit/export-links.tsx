import { useTranslations } from 'next-intl';
import { DownloadLink } from '@/components/ui/download-link';
import { withSearch } from '@/lib/web/links';
import type { Filter } from './address';

export function ExportLinks({ filter }: { filter: Filter }) {
  const t = useTranslations('audit.calls');
  return (
    <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2 md:px-6">
      <p className="text-muted mr-auto text-xs max-sm:w-full">{t('lead')}</p>
      {['csv', 'jsonl'].map((format) => (
        <DownloadLink key={format} href={withSearch('/api/console/audit/export', { ...filter, format })}>
          {t('export', { format: format.toUpperCase() })}
        </DownloadLink>
      ))}
    </div>
  );
}
