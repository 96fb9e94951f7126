import { useTranslations } from 'next-intl';
import { type ReactNode, useEffect, useRef } from 'react';
import { AgentText } from '@/components/ui/agent-text';
import { Notice } from '@/components/ui/notice';
import { cautionsOf } from '@/lib/views/review/cautions';
import type { Card, Obstacle, Progress } from '@/lib/views/review/types';
import { AccountSection } from './account-section';
import { CardHead } from './card-head';
import { CardNotices } from './card-notices';
import { CautionList } from './cautions';
import { HistorySection } from './history-section';
import { ImpactSections } from './impact-sections';
import { RecordSection } from './record-section';
import { RowsSection } from './rows-section';
import { TargetDiff } from './target-diff';
import { TargetSection } from './target-section';

function ObstacleNotice({ obstacle: { code, reason, renewable, moved } }: { obstacle: Obstacle }) {
  const t = useTranslations('card.obstacle');
  const codes = useTranslations('common.callCodes');
  return (
    <section aria-label={t('title')} className="mb-4 flex flex-col gap-1.5">
      <Notice tone="danger" role="alert">
        <span className="font-medium">{t('title')}</span> {codes(code)}
        {!renewable && !moved && <AgentText text={reason} foldAt={300} className="block" />}
      </Notice>
      {moved && <TargetDiff change={moved} />}
    </section>
  );
}

interface CardFrameProps {
  card: Card;
  progress: Progress;
  /** The card as it would be after the edit that is being typed. */
  edited?: Card;
  obstacle?: Obstacle;
  parameters: ReactNode;
  discussion?: ReactNode;
  /** It is fixed to the bottom edge and grows upward, so nothing that arrives moves a button. */
  bar: ReactNode;
}

export function CardFrame({
  card,
  progress,
  edited = card,
  obstacle,
  parameters,
  discussion,
  bar,
}: CardFrameProps) {
  const t = useTranslations('card');
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // The control that had the focus has gone with the last card.
    if (document.activeElement === document.body) scroller.current?.focus();
  }, []);
  return (
    <article aria-label={t('title')} className="flex min-h-0 flex-1 flex-col">
      <div ref={scroller} tabIndex={-1} className="relative min-h-0 flex-1 overflow-y-auto outline-none">
        <div className="@container mx-auto max-w-4xl px-4 pt-4 lg:px-6 lg:pt-5">
          <CardHead card={card} progress={progress} />
          <CardNotices card={card} progress={progress} />
          {obstacle && <ObstacleNotice obstacle={obstacle} />}
          {progress.status === 'pending' && (
            <CautionList cautions={cautionsOf(card, progress.precedents)} className="mb-4" />
          )}
          {parameters}
          <RowsSection card={edited} pending={progress.status === 'pending' && !obstacle?.moved} />
          <TargetSection card={edited} pending={progress.status === 'pending' && !obstacle?.moved} />
          <ImpactSections card={edited} />
          <HistorySection history={card.history} />
          <AccountSection card={card} />
          {discussion}
          <RecordSection card={card} />
        </div>
      </div>
      <div className="bg-canvas shrink-0 border-t pb-[env(safe-area-inset-bottom)]">
        <div className="mx-auto flex max-w-4xl flex-col gap-2 px-4 py-3 lg:px-6">{bar}</div>
      </div>
    </article>
  );
}
