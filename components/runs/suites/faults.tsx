'use client';

import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { DiffView } from '@/components/review/card/diff-view';
import { AgentText } from '@/components/ui/agent-text';
import { JsonView } from '@/components/ui/json-view';
import type { Fault } from '@/lib/core/wire-suites';
import { lineDiff } from '@/lib/views/review/line-diff';
import { asLines } from '@/lib/views/runs/comparison';
import { runLink } from '@/lib/web/links';

function Values({ wanted, got }: Fault) {
  const one = wanted ?? got;
  if (wanted === undefined || got === undefined) return one !== undefined && <JsonView value={one} />;
  return <DiffView diff={lineDiff(asLines(wanted), asLines(got))} numbered={false} />;
}

export function Faults({ faults, runId }: { faults: Fault[]; runId?: string }) {
  const t = useTranslations();
  return (
    <ol className="border-line-strong divide-y rounded-md border">
      {faults.map((fault, at) => (
        <li key={at} className="flex flex-col gap-2 px-3 py-2.5">
          <p className="flex flex-wrap gap-x-3">
            <AgentText
              text={t(`faults.${fault.kind}`, { tool: fault.tool ?? '', detail: fault.detail ?? '' })}
              className="font-medium"
            />
            {runId && fault.step_id && (
              <Link href={runLink(runId, fault.step_id)} prefetch={false} className="link">
                {t('suites.recordedStep')}
              </Link>
            )}
          </p>
          <Values {...fault} />
        </li>
      ))}
    </ol>
  );
}
