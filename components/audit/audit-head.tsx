import { Wrench } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { Tabs } from '@/components/ui/tabs';

const TABS = { calls: '/audit', administration: '/audit/administration' };

export function AuditHead({ current }: { current: keyof typeof TABS }) {
  const t = useTranslations('audit');
  const tabs = (['calls', 'administration'] as const).map((name) => {
    return { href: TABS[name], label: t(`tabs.${name}`), current: name === current };
  });
  return (
    <div className="sectioned:pt-0 flex flex-wrap items-center gap-x-6 border-b px-4 pt-2 md:px-6">
      <h1 className="sectioned:sr-only text-base font-semibold">{t('title')}</h1>
      <Tabs label={t('title')} tabs={tabs} className="mr-auto" />
      <Link
        href="/audit/tools?within=24h"
        prefetch={false}
        className="link flex min-h-10 items-center gap-1.5 max-sm:w-full max-sm:border-t"
      >
        <Wrench aria-hidden className="size-3.5 shrink-0" />
        {t('lastDay')}
      </Link>
    </div>
  );
}
