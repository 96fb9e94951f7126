'use client';

import { Info } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Tooltip } from './tooltip';

/** What a figure means, on hover, focus or tap. */
export function Definition({ of, text }: { of: string; text: string }) {
  const t = useTranslations('common');
  return (
    <Tooltip content={text} openOnTap>
      <button
        type="button"
        aria-label={t('definitionOf', { of })}
        aria-description={text}
        className="text-muted hover:text-ink -m-1 grid size-7 shrink-0 place-items-center rounded print:hidden"
      >
        <Info aria-hidden className="size-3.5" />
      </button>
    </Tooltip>
  );
}
