import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { callLink } from '@/components/audit/address';
import { SaveAsTest } from '@/components/runs/suites/save-as-test';
import { CopyButton } from '@/components/ui/copy-button';
import { Disclosure } from '@/components/ui/disclosure';
import { ErrorState } from '@/components/ui/error-state';
import { MarkedText } from '@/components/ui/marked-text';
import { Notice } from '@/components/ui/notice';
import { SkeletonRows } from '@/components/ui/skeleton';
import { Time } from '@/components/ui/time';
import { runByAgent } from '@/lib/domain/executors/agent/runs';
import { inFlightUntil, isOperation } from '@/lib/domain/run/state';
import type { LoggedEvent, Mark, StepDetail } from '@/lib/views/runs/types';
import { operationLink } from '@/lib/web/links';
import { CallParts } from './call-parts';
import { Command } from './command';
import { EraseStep } from './erase-step';
import { EventLink } from './event-link';
import { EventSentence } from './event-sentence';
import { Ids } from './ids';
import { LiftRejection } from './lift-rejection';
import { Part, Parts } from './part';
import { useStepDetail } from './queries';
import { QuestionParts } from './question-parts';
import { RecordParts } from './record-parts';
import { ResolveUnknown } from './resolve-unknown';

function RawEvent({ event }: { event: LoggedEvent }) {
  const t = useTranslations('timeline');
  const text = JSON.stringify(event, null, 2);
  return (
    <div className="bg-surface rounded-md border">
      <p className="text-muted flex items-center justify-between border-b pr-0.5 pl-3 font-mono text-xs">
        {event.seq} · {event.event_type}
        <CopyButton value={text} what={t('event', { seq: event.seq })} />
      </p>
      <pre className="px-3 py-2 text-xs/5 break-all whitespace-pre-wrap">
        <MarkedText text={text} />
      </pre>
    </div>
  );
}

function Record({
  runId,
  detail: { step, events, originals, may_erase },
}: {
  runId: string;
  detail: StepDetail;
}) {
  const t = useTranslations('timeline');
  const call = step.kind === 'call' ? step : undefined;
  const ids = {
    step_id: step.step_id,
    action_hash: call?.action_hash,
    approval_id: call?.approval?.approval_id,
    operation_id: call?.dispatch?.operation_id,
    registration_digest: call?.registration_digest,
  };
  return (
    <Parts>
      <Ids ids={ids} />
      <Part label={t('fork.label')}>
        <p className="text-muted mb-1">{t('fork.hint')}</p>
        <Command text={`trisluice fork ${runId} ${step.step_id}`} what={t('fork.label')} />
      </Part>
      {may_erase && (
        <Part label={t('erase.label')}>
          <EraseStep
            runId={runId}
            stepId={step.step_id}
            disabledReason={Object.keys(originals).length > 0 ? undefined : t('erase.nothingLeft')}
          />
        </Part>
      )}
      <Part label={t('views.raw')}>
        <div className="flex flex-col gap-2">
          {events.map((event) => (
            <RawEvent key={event.seq} event={event} />
          ))}
        </div>
      </Part>
    </Parts>
  );
}

function Details({ runId, detail }: { runId: string; detail: StepDetail }) {
  const t = useTranslations('timeline.step');
  const { step, events, originals } = detail;
  return (
    <>
      {step.kind === 'call' && step.status === 'unknown' && step.dispatch && (
        <ResolveUnknown
          runId={runId}
          operation_id={step.dispatch.operation_id}
          inFlightUntil={inFlightUntil({ ...step, dispatch: step.dispatch })}
          allowed={detail.may_resolve}
        />
      )}
      {isOperation(step) && (
        <Link href={operationLink(step.dispatch.operation_id)} prefetch={false} className="link self-start">
          {t('operation')}
        </Link>
      )}
      {detail.may_test && <SaveAsTest runId={runId} />}
      {detail.may_lift && <LiftRejection runId={runId} stepId={step.step_id} />}
      {step.kind === 'call' && runByAgent(step.executor) && <Notice>{t('cooperation')}</Notice>}
      <Parts>
        <Part label={t('events')}>
          <ol className="flex flex-col gap-1.5">
            {events.map((event) => (
              <li key={event.seq} className="flex gap-3">
                <EventLink runId={runId} seq={event.seq} place={{ step: step.step_id }} />
                <Time value={event.ts} format="time" className="text-muted w-14 shrink-0 text-xs/5" />
                <EventSentence event={event} originals={originals} />
              </li>
            ))}
          </ol>
        </Part>
        {step.kind === 'call' && <CallParts runId={runId} step={step} originals={originals} />}
        {step.kind === 'question' && <QuestionParts step={step} originals={originals} />}
        {step.kind === 'record' && <RecordParts runId={runId} step={step} originals={originals} />}
      </Parts>
      {detail.may_audit && (
        <Link href={callLink(runId, step.step_id)} prefetch={false} className="link w-fit">
          {t('why')}
        </Link>
      )}
      <Disclosure summary={t('record')}>
        {' '}
        <Record runId={runId} detail={detail} />
      </Disclosure>
    </>
  );
}

export function StepDetails({ runId, mark }: { runId: string; mark: Mark }) {
  const { data, error, refetch } = useStepDetail(runId, mark);
  return (
    <div className="flex flex-col gap-3">
      {error && <ErrorState error={error} onRetry={refetch} />}
      {data && <Details runId={runId} detail={data} />}
      {!data && !error && <SkeletonRows rows={3} />}
    </div>
  );
}
