import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Definition } from './definition';

interface FigureProps {
  label: string;
  /** With none, it says that there is no data. */
  value?: ReactNode;
  /** What stands beside the value, such as its count or its change. */
  aside?: ReactNode;
  definition: string;
  href?: string;
  alarming?: boolean;
}

/** A number with its definition. It belongs in a `dl`. */
export function Figure({ label, value, aside, definition, href, alarming }: FigureProps) {
  const t = useTranslations('common');
  return (
    <div className="min-w-0 rounded-lg border p-3">
      <dt className="flex items-start justify-between gap-2 font-medium">
        {href ? (
          <Link href={href} prefetch={false} className="hover:underline">
            {label}
          </Link>
        ) : (
          label
        )}
        <Definition of={label} text={definition} />
      </dt>
      <dd>
        <p
          className={clsx(
            'text-xl/8 tabular-nums',
            value === undefined ? 'text-muted' : 'font-semibold',
            alarming && 'text-danger',
          )}
        >
          {value ?? t('noData')}
        </p>
        {aside && <div className="text-muted text-xs/5">{aside}</div>}
      </dd>
    </div>
  );
}
