'use client';

import clsx from 'clsx';
import { Plug } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { usePathname, useSearchParams } from 'next/navigation';
import { buttonStyle } from '@/components/ui/button-style';
import { type Section, sectionAt } from '@/lib/web/navigation';

const reveal = (link: HTMLElement | null) => link?.scrollIntoView({ block: 'nearest', inline: 'nearest' });

/** The sections of the current entry, over each one's own page. A page further in has the way back in its title. */
export function SectionBar({ sections }: { sections: Section[] }) {
  const t = useTranslations('shell');
  const pathname = usePathname();
  const showsCard = useSearchParams().has('id');
  const current = sectionAt(sections, pathname);
  const siblings = sections.filter(({ entry }) => entry === current?.entry);
  const isOwnPage = pathname === current?.paths[0] || /^\/audit\/\w+$/.test(pathname);
  if (!current || !isOwnPage || siblings.length < 2) return null;
  return (
    <nav
      // A button does not read as a title, so its page keeps its own.
      data-sections={current.name === 'connect' ? undefined : true}
      aria-label={t('within', { entry: t(`entries.${current.entry}`) })}
      className={clsx(
        'flex h-11 shrink-0 items-center gap-1 overflow-x-auto border-b px-2 md:px-4 print:hidden',
        showsCard && 'max-lg:hidden',
      )}
    >
      {siblings.map(({ name, paths }) => {
        const isCurrent = name === current.name;
        const look = clsx(
          'flex h-7 shrink-0 items-center rounded-md px-2 font-medium -outline-offset-2 max-md:h-9',
          isCurrent ? 'bg-sunken' : 'text-muted hover:text-ink',
        );
        const isMain = name === 'connect';
        return (
          <Link
            key={name}
            ref={isCurrent ? reveal : undefined}
            href={paths[0]}
            prefetch={false}
            aria-current={isCurrent ? 'page' : undefined}
            className={
              isMain
                ? clsx(
                    buttonStyle({ variant: 'primary', size: 'sm' }),
                    'shrink-0 max-md:order-first md:ml-auto',
                  )
                : look
            }
          >
            {isMain && <Plug aria-hidden />}
            {t(`sections.${name}`)}
          </Link>
        );
      })}
    </nav>
  );
}
