import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import { memo } from 'react';
import { Badge } from '@/components/ui/badge';
import { AgentLine } from '@/components/ui/marked-text';
import { RiskBadge } from '@/components/ui/risk-badge';
import type { Axis } from '@/lib/views/runs/axis';
import { workMs } from '@/lib/views/runs/marks';
import type { Mark, StepRow } from '@/lib/views/runs/types';
import { RowButton, rowGround, type When } from './row-button';
import { StepDetails } from './step-details';
import { StepNotes } from './step-notes';

interface StepItemProps {
  runId: string;
  mark: Mark;
  /** The mark at the scrubber's event. */
  then: Mark;
  /** Until it has been read, the row is drawn from its mark alone. */
  row?: StepRow;
  axis: Axis;
  when: When;
  grouped?: boolean;
  open: boolean;
  onToggle(stepId: string, open: boolean): void;
}

export const StepItem = memo(function StepItem(props: StepItemProps) {
  const { runId, mark, then, row, axis, when, grouped, open, onToggle } = props;
  const t = useTranslations('timeline.step');
  const records = useTranslations('timeline.records');
  const tokens = (row?.record?.input_tokens ?? 0) + (row?.record?.output_tokens ?? 0);
  const isCall = mark.kind === 'call';
  const isAhead = when === 'later' || then !== mark;
  const badges = (
    <>
      {row?.run_by_agent && <Badge className="@max-4xl:hidden">{t('byAgent')}</Badge>}
      {mark.kind === 'question' && <Badge>{t('question')}</Badge>}
      {tokens > 0 && <Badge className="@max-4xl:hidden">{records('tokens', { tokens })}</Badge>}
      {row?.record && <Badge>{records(`types.${row.record.type}`)}</Badge>}
      {row?.risk && row.risk !== 'low' && <RiskBadge risk={row.risk} />}
    </>
  );
  return (
    <div
      data-step={mark.step_id}
      aria-current={when === 'now' || undefined}
      className={clsx(rowGround(when, open), grouped && 'pl-4')}
    >
      <RowButton
        {...{ badges, open, when }}
        mark={then}
        title={row?.title ?? (mark.name || mark.step_id)}
        summary={row && <AgentLine text={row.summary} className={clsx(isCall && 'font-mono')} />}
        bar={axis(mark)}
        tookMs={workMs(then) || undefined}
        onClick={() => onToggle(mark.step_id, !open)}
      />
      {row && !isAhead && (
        <StepNotes runId={runId} row={row} className="-mt-1 pr-4 pb-1.5 pl-9.5 md:pl-11.5 @2xl:pl-55.5" />
      )}
      {open && (
        <div className="px-4 pt-2 pb-4 md:pr-6 md:pl-11.5">
          <StepDetails runId={runId} mark={mark} />
        </div>
      )}
    </div>
  );
});
