import clsx from 'clsx';
import { Check, CircleCheck, RotateCw, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { AgentLine } from '@/components/ui/marked-text';
import { Notice } from '@/components/ui/notice';
import { SkeletonRows } from '@/components/ui/skeleton';
import type { ReplayReport } from '@/lib/replay/replay-run';
import type { TimelineHead } from '@/lib/views/runs/types';
import { Command } from './command';
import { EventLink } from './event-link';
import { PlaceLink } from './place-link';
import { useReplay } from './queries';
import { FirstDifference, MissingContent } from './replay-findings';
import { useVirtualRows } from './use-virtual-rows';
import { VirtualRows } from './virtual-rows';

const COLUMNS = 'grid grid-cols-2 gap-x-4 px-4 py-2 md:px-6 @2xl:grid-cols-3';

function Decisions({ report: { run_id, decisions, first_difference } }: { report: ReplayReport }) {
  const t = useTranslations('timeline.replay');
  const rows = useVirtualRows({ count: decisions.length, rowPx: 37 });
  const words = useTranslations('timeline.replay.words') as unknown as {
    (name: string): string;
    has(name: string): boolean;
  };
  // A report names events as the log does. One that has no words here keeps its name.
  const inWords = (names: string) =>
    names
      .split(', ')
      .map((named) => named.replace(/^\w+/, (name) => (words.has(name) ? words(name) : name)))
      .join(' · ');

  function draw(index: number) {
    const decision = decisions[index];
    if (!decision) return null;
    const { seq, step_id, tool, recorded, replayed } = decision;
    // A replay stops at its first difference.
    const differs = first_difference !== undefined && index === decisions.length - 1;
    const Sign = differs ? X : Check;
    return (
      <div className={clsx(COLUMNS, differs && 'bg-danger-soft')}>
        <span className="flex min-w-0 gap-3 @max-2xl:col-span-2">
          <EventLink data-row runId={run_id} seq={seq} place={{ view: 'replay' }} />
          {step_id && (
            <PlaceLink
              runId={run_id}
              place={{ step: step_id }}
              className="min-w-0 font-medium hover:underline"
            >
              <AgentLine text={tool ?? step_id} />
            </PlaceLink>
          )}
        </span>
        <span className="wrap-anywhere">
          <span className="sr-only">{t('recorded')}: </span>
          {inWords(recorded)}
        </span>
        <span className="flex justify-between gap-2 wrap-anywhere">
          <span className="sr-only">{t('replayed')}: </span>
          {inWords(replayed)}
          <Sign
            role="img"
            aria-label={t(differs ? 'differs' : 'same')}
            className={clsx('mt-0.75 size-3.5 shrink-0', differs ? 'text-danger' : 'text-ok')}
          />
        </span>
      </div>
    );
  }
  return (
    <>
      <div
        aria-hidden
        className={clsx(COLUMNS, 'bg-canvas text-muted sticky top-10 z-5 border-y text-xs font-medium')}
      >
        <span className="@max-2xl:hidden">{t('decision')}</span>
        <span>{t('recorded')}</span>
        <span>{t('replayed')}</span>
      </div>
      <VirtualRows rows={rows} label={t('decisions')}>
        {draw}
      </VirtualRows>
    </>
  );
}

export function ReplayView({ run }: { run: TimelineHead['run'] }) {
  const t = useTranslations('timeline.replay');
  const { data: report, error, refetch, isFetching } = useReplay(run.run_id);
  const again = (
    <Button size="sm" busy={isFetching} onClick={() => refetch()}>
      {!isFetching && <RotateCw aria-hidden />}
      {t('again')}
    </Button>
  );
  return (
    <>
      <div className="flex flex-col gap-3 p-4 md:px-6">
        <p className="text-muted max-w-4xl">{t('what')}</p>
        {error && <ErrorState error={error} onRetry={refetch} />}
        {!report && !error && <SkeletonRows rows={4} />}
        {report?.identical && (
          <Notice tone="ok" icon={CircleCheck} role="status">
            {t('identical', { count: report.decisions.length })}
          </Notice>
        )}
        {report && report.excerpts > 0 && <Notice>{t('excerpts', { count: report.excerpts })}</Notice>}
        {report?.first_difference && (
          <FirstDifference runId={run.run_id} difference={report.first_difference} />
        )}
        {report?.missing[0] && <MissingContent report={report} />}
        {report && report.events < run.seq && (
          <Notice action={again}>{t('behind', { count: run.seq - report.events })}</Notice>
        )}
        <div>
          <p className="text-muted mb-1 text-xs">{t('code')}</p>
          <Command text={`trisluice replay ${run.run_id} -- COMMAND`} what={t('command')} />
        </div>
      </div>
      {report?.decisions[0] && <Decisions report={report} />}
    </>
  );
}
