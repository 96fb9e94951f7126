'use client';

import { CircleCheck } from 'lucide-react';
import { useFormatter, useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import { Part } from '@/components/config/page-head';
import { Fact } from '@/components/runs/timeline/part';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { Cost } from '@/components/ui/cost';
import { Duration } from '@/components/ui/duration';
import { Select } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { StatusBadge } from '@/components/ui/status-badge';
import type { ComparedStep, Comparison, Totals } from '@/lib/views/runs/comparison';
import { runLink } from '@/lib/web/links';
import { StepPair } from './compared-step';

const STEPS_AT_A_TIME = 200;

const SHOWS = {
  all: () => true,
  calls: ({ kind }: ComparedStep) => kind !== 'user' && kind !== 'model',
  differences: ({ change }: ComparedStep) => change !== 'same',
};
type Show = keyof typeof SHOWS;

function RunTotals({ run, side }: { run: Totals; side: 'left' | 'right' | 'recorded' | 'attempt' }) {
  const t = useTranslations('compare.totals');
  const format = useFormatter();
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <p className="text-muted text-xs">{t(side)}</p>
      <p className="flex flex-wrap items-center gap-x-2">
        {!run.unrecorded && (
          <Link
            href={runLink(run.run_id)}
            prefetch={false}
            className="link min-w-0 font-medium wrap-anywhere"
          >
            {run.run_id}
          </Link>
        )}
        <StatusBadge status={run.status} />
      </p>
      {run.goal && <AgentText text={run.goal} foldAt={160} />}
      <dl className="mt-auto flex flex-wrap gap-x-6 gap-y-1 tabular-nums">
        {(['writes', 'reads', 'turns', 'tokens'] as const).map((name) => (
          <Fact key={name} label={t(name)}>
            {format.number(run[name])}
          </Fact>
        ))}
        {run.turns > 0 && (
          <Fact label={t('cost')}>
            <Cost {...run} />
          </Fact>
        )}
        <Fact label={t('duration')}>
          <Duration ms={run.duration_ms} />
        </Fact>
      </dl>
    </div>
  );
}

export function ComparisonView({
  comparison: { left, right, steps, first_difference: first },
}: {
  comparison: Comparison;
}) {
  const t = useTranslations('compare');
  const [show, setShow] = useState<Show>('all');
  const [most, setMost] = useState(STEPS_AT_A_TIME);
  const runIds: [string, string?] = [left.run_id, right.unrecorded ? undefined : right.run_id];
  const listed = [...steps.entries()].filter(([, step]) => SHOWS[show](step));
  const setUp = first?.weight === 'setup' ? undefined : steps.find(({ weight }) => weight === 'setup');
  const lesser = steps.slice(0, first?.index).filter(({ weight }) => weight).length;
  return (
    <>
      <div className="grid grid-cols-2 gap-x-4 px-3">
        <RunTotals run={left} side={right.unrecorded ? 'recorded' : 'left'} />
        <RunTotals run={right} side={right.unrecorded ? 'attempt' : 'right'} />
      </div>
      {first ? (
        <Part title={t('first')}>
          {lesser > 0 && <p className="text-muted">{t('lesser', { count: lesser })}</p>}
          <div className="border-line-strong rounded-md border">
            <StepPair step={first} runIds={runIds} open />
          </div>
        </Part>
      ) : right.unrecorded ? (
        <Notice>{t('unchanged')}</Notice>
      ) : (
        <Notice tone="ok" icon={CircleCheck}>
          {t('identical')}
        </Notice>
      )}
      {setUp && (
        <Part title={t('setUp')}>
          <div className="rounded-md border">
            <StepPair step={setUp} runIds={runIds} open />
          </div>
        </Part>
      )}
      <Part title={t('steps')}>
        <Select
          aria-label={t('show.label')}
          value={show}
          className="w-fit"
          onChange={(event) => setShow(event.target.value as Show)}
        >
          {(Object.keys(SHOWS) as Show[]).map((name) => (
            <option key={name} value={name}>
              {t(`show.${name}`)}
            </option>
          ))}
        </Select>
        <ol className="divide-y rounded-md border empty:hidden">
          {listed.slice(0, most).map(([index, step]) => (
            <li
              key={index}
              className={
                index === first?.index ? 'bg-canvas shadow-[inset_3px_0_var(--color-danger)]' : undefined
              }
            >
              <StepPair step={step} runIds={runIds} />
            </li>
          ))}
        </ol>
        {listed.length > most && (
          <Button className="self-center" onClick={() => setMost(most + STEPS_AT_A_TIME)}>
            {t('more', { count: listed.length - most })}
          </Button>
        )}
      </Part>
    </>
  );
}
