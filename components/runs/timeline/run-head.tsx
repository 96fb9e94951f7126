import { Archive, ChevronRight, EyeOff } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { memo } from 'react';
import { HoldNotice, PlaceHold } from '@/components/audit/retention/legal-holds';
import { RecordModeBadge } from '@/components/config/contexts/record-mode';
import { RatingBadge } from '@/components/runs/rating-badge';
import { SaveAsTest } from '@/components/runs/suites/save-as-test';
import { AgentText } from '@/components/ui/agent-text';
import { buttonStyle } from '@/components/ui/button-style';
import { CopyButton } from '@/components/ui/copy-button';
import { Disclosure } from '@/components/ui/disclosure';
import { DownloadLink } from '@/components/ui/download-link';
import { JsonView } from '@/components/ui/json-view';
import { Notice } from '@/components/ui/notice';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import type { TimelineHead } from '@/lib/views/runs/types';
import { compareLink, runLink, runRoute, withSearch } from '@/lib/web/links';
import { EndRun } from './end-run';
import { HeldKey } from './held-key';
import { Ids } from './ids';
import { LogStatus } from './log-status';
import { FetchedOriginal } from './original';
import { Fact, Part, Parts } from './part';
import { QuotaMeters } from './quota-meters';
import { RateRun } from './rate-run';
import { Relatives } from './relatives';

function Facts({ head }: { head: TimelineHead }) {
  const t = useTranslations('timeline.head');
  const { run, brief } = head;
  return (
    <dl className="flex flex-wrap gap-x-8 gap-y-2">
      <Fact label={t('context')}>
        <Link href={withSearch('/runs', { context: run.context })} className="link">
          {run.context}
        </Link>{' '}
        · {run.environment} <RecordModeBadge context={run.context} />
      </Fact>
      <Fact label={t('started')}>
        <Time value={run.started_at} />
      </Fact>
      <QuotaMeters head={head} />
      <LogStatus runId={run.run_id} seq={run.seq} />
      {run.forked_from && (
        <Fact label={t('forkedFrom')}>
          <Link href={runLink(run.forked_from.run_id, run.forked_from.step_id)} className="link">
            {run.forked_from.run_id}
          </Link>
        </Fact>
      )}
      {brief.on_behalf_of && (
        <Fact label={t('onBehalfOf')}>
          <AgentText text={brief.on_behalf_of} foldAt={80} />
        </Fact>
      )}
    </dl>
  );
}

export const RunHead = memo(function RunHead({ head }: { head: TimelineHead }) {
  const t = useTranslations('timeline');
  const retention = useTranslations('retention');
  const { run, brief, versions, legal_hold } = head;
  return (
    <div className="flex flex-col gap-3 px-4 pt-3 pb-1 md:px-6">
      <div>
        <div className="text-muted flex items-center gap-1 text-xs">
          <Link href="/runs" className="hover:text-ink shrink-0 hover:underline">
            {t('head.runs')}
          </Link>
          <ChevronRight aria-hidden className="size-3 shrink-0" />
          <span className="min-w-0 font-mono wrap-anywhere">{run.run_id}</span>
          <CopyButton value={run.run_id} what={t('ids.run_id')} />
        </div>
        <div className="flex flex-wrap items-center gap-x-3">
          <h1 className="min-w-0 text-lg font-semibold tracking-tight wrap-anywhere">{run.agent}</h1>
          <StatusBadge status={run.status} />
          <RatingBadge rating={run.rating?.verdict} />
          <span className="flex flex-wrap items-center gap-2 max-md:my-1 md:ml-auto">
            {head.may_rate && <RateRun runId={run.run_id} />}
            {!head.masked && (
              <Link href={compareLink(run.run_id)} prefetch={false} className={buttonStyle({ size: 'sm' })}>
                {t(run.rating?.verdict === 'bad' ? 'head.compareWithGood' : 'head.compare')}
              </Link>
            )}
            {head.may_test && <SaveAsTest runId={run.run_id} asButton />}
            {head.may_end && <EndRun runId={run.run_id} />}
            {head.may_hold && !legal_hold && <PlaceHold runId={run.run_id} mayPlace />}
            {head.may_export && (
              <DownloadLink href={runRoute(run.run_id, 'bundle')} name={`${run.run_id}.bundle.json`}>
                {t('head.bundle')}
              </DownloadLink>
            )}
          </span>
        </div>
        {brief.goal && (
          <p className="mt-1 max-w-4xl">
            <span className="text-muted">{t('head.goal')} </span>
            <AgentText text={brief.goal} foldAt={300} />
          </p>
        )}
        {run.rating && (
          <p className="mt-1 max-w-4xl">
            <span className="text-muted">
              {t(`rate.by.${run.rating.verdict}`, { email: run.rating.by })}{' '}
            </span>
            {head.rating_note && <AgentText text={head.rating_note} foldAt={300} />}
          </p>
        )}
        {run.implicit && <p className="text-muted mt-1">{t('head.implicit')}</p>}
      </div>
      <Facts head={head} />
      <Relatives head={head} />
      {head.masked && <Notice icon={EyeOff}>{t('head.masked')}</Notice>}
      {head.emptied && <Notice icon={Archive}>{retention('emptied')}</Notice>}
      {legal_hold && <HoldNotice runId={run.run_id} hold={legal_hold} mayLift={head.may_hold} />}
      {head.held && <HeldKey runId={run.run_id} held={head.held} />}
      <Disclosure summary={t(run.output_digest ? 'head.moreWithOutput' : 'head.more')}>
        <Parts>
          {run.output_digest && (
            <Part label={t('head.output')}>
              <FetchedOriginal runId={run.run_id} digest={run.output_digest} what={t('head.output')} />
            </Part>
          )}
          <Part label={t('head.versions')}>
            Trisluice {versions.gate}
            {versions.config !== undefined && ` · ${t('head.config', { version: versions.config })}`}
            {Object.entries(versions.servers).map(([name, version]) => (
              <AgentText key={name} text={` · ${name} ${String(version)}`} foldAt={80} />
            ))}
          </Part>
          {brief.env && (
            <Part label={t('head.env')}>
              <JsonView value={brief.env} />
            </Part>
          )}
          <Ids ids={{ key_id: run.key_id, head_hash: head.head_hash }} />
        </Parts>
      </Disclosure>
    </div>
  );
});
