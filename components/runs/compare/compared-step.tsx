import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { DiffView } from '@/components/review/card/diff-view';
import { AgentText } from '@/components/ui/agent-text';
import { Badge } from '@/components/ui/badge';
import { Disclosure } from '@/components/ui/disclosure';
import { AgentLine } from '@/components/ui/marked-text';
import { type Status, StatusBadge } from '@/components/ui/status-badge';
import { isJsonObject } from '@/lib/core/json';
import { lineDiff } from '@/lib/views/review/line-diff';
import { type Act, asLines, type ComparedStep, type Field, FIELDS } from '@/lib/views/runs/comparison';
import { summariseParams } from '@/lib/views/runs/rows';
import { runLink } from '@/lib/web/links';

/** These are read side by side. */
const IN_CELLS: Field[] = ['status', 'text', 'error', 'answer'];

function Cell({ act, runId }: { act?: Act; runId?: string }) {
  const t = useTranslations('compare');
  if (!act) return <p className="text-muted italic">{t('absent')}</p>;
  const { status, params, text, error, answer, model } = act.content;
  const title = act.name || t(`kinds.${act.kind}`);
  const look = clsx('min-w-0 font-medium', !act.name && 'text-muted text-xs/6');
  return (
    <div className="flex min-w-0 flex-col gap-0.5">
      <p className="flex flex-wrap items-center gap-x-2">
        {runId ? (
          <Link href={runLink(runId, act.step_id)} prefetch={false} className={clsx(look, 'hover:underline')}>
            <AgentLine text={title} />
          </Link>
        ) : (
          <span className={look}>
            <AgentLine text={title} />
          </span>
        )}
        {typeof status === 'string' && <StatusBadge status={status as Status} />}
      </p>
      {isJsonObject(params) && Object.keys(params).length > 0 && (
        <AgentText text={summariseParams(params)} mono className="text-muted" />
      )}
      {[model, text, error, answer].map(
        (words, at) =>
          words !== undefined && <AgentText key={at} text={asLines(words).trimEnd()} foldAt={240} />,
      )}
    </div>
  );
}

function Diffs({ step: { left, right }, fields }: { step: ComparedStep; fields: Field[] }) {
  const t = useTranslations('compare.fields');
  return fields.map((field) => (
    <div key={field} className="mb-2 flex flex-col gap-1">
      <span className="text-muted text-xs">{t(field)}</span>
      <DiffView
        diff={lineDiff(asLines(left?.content[field]), asLines(right?.content[field]))}
        numbered={false}
      />
    </div>
  ));
}

interface StepProps {
  step: ComparedStep;
  /** An attempt at a test has no run to lead to. */
  runIds: [string, string?];
  /** Its diffs show from the start. */
  open?: boolean;
}

export function StepPair({ step, runIds, open }: StepProps) {
  const t = useTranslations('compare');
  const { left, right, change, weight } = step;
  const fields = (
    left && right ? step.fields : FIELDS.filter((field) => (left ?? right)?.content[field] !== undefined)
  ).filter((field) => !IN_CELLS.includes(field));
  const tone = weight === 'action' ? 'danger' : weight === 'words' ? 'neutral' : 'warn';
  return (
    <div data-change={change} className="flex flex-col gap-1.5 px-3 py-2.5">
      {weight && (
        <Badge tone={tone} className="w-fit">
          {t(change === 'changed' && weight === 'words' ? 'changes.worded' : `changes.${change}`)}
        </Badge>
      )}
      <div className="grid grid-cols-2 gap-x-4">
        <Cell act={left} runId={runIds[0]} />
        <Cell act={right} runId={runIds[1]} />
      </div>
      {fields.length > 0 && (
        <Disclosure
          defaultOpen={open}
          summary={<span className="text-xs">{fields.map((field) => t(`fields.${field}`)).join(' · ')}</span>}
        >
          <Diffs step={step} fields={fields} />
        </Disclosure>
      )}
    </div>
  );
}
