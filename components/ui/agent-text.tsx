'use client';

import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import { useMemo, useState } from 'react';
import { boundary, countUnseen, foldOf } from '@/lib/core/visible-text';
import { MarkedText } from './marked-text';

/** Megabytes at once would freeze the page. */
const PORTION_CHARS = 200_000;
const TOGGLE =
  'mx-1 my-0.5 rounded border border-line-strong bg-surface px-1.5 py-0.5 text-left font-sans text-xs font-medium whitespace-normal text-accent hover:bg-sunken';

interface AgentTextProps {
  text: string;
  mono?: boolean;
  /** How many characters show before the fold. */
  foldAt?: number;
  /** The same for lines. */
  foldLines?: number;
  className?: string;
}

/** Text from outside: never markup, nothing in it unseen, and nothing left out without a sign. */
export function AgentText({ text, mono, foldAt = 600, foldLines, className }: AgentTextProps) {
  const t = useTranslations('common.text');
  const [portions, setPortions] = useState(0);
  const { head, folded, tail, unseen } = useMemo(() => {
    const { from, to } = foldOf(text, foldAt, foldLines) ?? { from: text.length, to: text.length };
    const cut = Math.min(to, boundary(text, from + portions * PORTION_CHARS));
    const [head, tail] = cut < to ? [text.slice(0, cut), text.slice(to)] : [text, ''];
    return { head, folded: to - cut, tail, unseen: countUnseen(text.slice(cut, to)) };
  }, [text, foldAt, foldLines, portions]);

  if (text === '') return <span className={clsx('text-muted italic', className)}>{t('empty')}</span>;
  const more =
    folded > PORTION_CHARS
      ? t('showNext', { next: PORTION_CHARS, count: folded })
      : t('showAll', { count: folded });
  return (
    <bdi
      dir="ltr"
      className={clsx('wrap-anywhere whitespace-pre-wrap', mono && 'font-mono text-xs/5', className)}
    >
      <MarkedText text={head} />
      {(folded > 0 || portions > 0) && (
        <button
          type="button"
          aria-expanded={folded === 0}
          className={TOGGLE}
          onClick={() => setPortions(folded > 0 ? portions + 1 : 0)}
        >
          {folded > 0 ? `… ${more}` : t('showLess')}
          {unseen > 0 && <span className="text-high"> · {t('hiddenInside', { count: unseen })}</span>}
        </button>
      )}
      <MarkedText text={tail} />
    </bdi>
  );
}
