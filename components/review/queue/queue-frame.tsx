import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { buttonStyle } from '@/components/ui/button-style';
import { Tabs } from '@/components/ui/tabs';
import { withSearch } from '@/lib/web/links';

interface QueueFrameProps {
  title: string;
  intro: string;
  path: string;
  tabs: { name: string; label: string }[];
  /** The address's parameter that chooses the tab, and its value. */
  tab: [parameter: string, current: string];
  cursor?: string;
  next: string | null;
  children: ReactNode;
}

/** A page of one list, with tabs above it and its paging below. */
export function QueueFrame({
  title,
  intro,
  path,
  tabs,
  tab: [parameter, current],
  cursor,
  next,
  children,
}: QueueFrameProps) {
  const t = useTranslations('oversight');
  const linkTo = (name: string, at?: string) =>
    withSearch(path, { [parameter]: name === tabs[0]?.name ? undefined : name, cursor: at });
  const pageLink = (at: string | undefined, label: string) => (
    <Link href={linkTo(current, at)} className={buttonStyle({ size: 'sm' })}>
      {label}
    </Link>
  );
  return (
    <>
      <div className="border-b px-4 pt-3 md:px-6">
        <h1 className="sectioned:sr-only text-base font-semibold">{title}</h1>
        <p className="text-muted max-w-3xl">{intro}</p>
        <Tabs
          label={t('views')}
          tabs={tabs.map(({ name, label }) => ({ href: linkTo(name), label, current: name === current }))}
        />
      </div>
      <div className="@container flex max-w-4xl flex-col gap-3 p-4 md:px-6">
        {children}
        <div className="flex gap-2 empty:hidden">
          {cursor && pageLink(undefined, t('firstPage'))}
          {next && pageLink(next, t('nextPage'))}
        </div>
      </div>
    </>
  );
}
