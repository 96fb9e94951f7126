import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import { Part } from '@/components/config/page-head';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { MarkedText } from '@/components/ui/marked-text';
import { Rows, RowTitle } from '@/components/ui/rows';
import { groupBy } from '@/lib/core/group-by';
import type { Finding } from '@/lib/views/audit/erasure/findings';
import { runLink } from '@/lib/web/links';

const RUNS_AT_ONCE = 50;

/** In a new tab, since this page forgets the text when it is left. */
const RunLink = ({ run, step }: { run: string; step?: string }) => (
  <Link href={runLink(run, step)} target="_blank" prefetch={false} className="link">
    {step ?? run}
  </Link>
);

function FindingLine({ finding: { run_id, place, count, names, excerpt } }: { finding: Finding }) {
  const t = useTranslations('erasure');
  return (
    <div className="mt-1.5 grid gap-x-3 md:grid-cols-[11rem_minmax(0,1fr)]">
      <span className="text-ink">
        {t(`places.${place}`)}
        {count > 1 && ` ×${count}`}
      </span>
      <div className="min-w-0">
        {excerpt && <AgentText text={excerpt} mono />}
        <p className="flex flex-wrap gap-x-2 text-xs/6">
          {names.map((name) =>
            run_id && place !== 'unreadable' ? (
              <RunLink key={name} run={run_id} step={name} />
            ) : (
              <bdi key={name}>
                <MarkedText text={name} />
              </bdi>
            ),
          )}
        </p>
      </div>
    </div>
  );
}

export function FindingList({ title, findings }: { title: string; findings: Finding[] }) {
  const t = useTranslations('erasure');
  const [shown, setShown] = useState(RUNS_AT_ONCE);
  const groups = [...groupBy(findings, ({ run_id = '', stays }) => `${run_id} ${stays}`)];
  if (groups.length === 0) return null;
  return (
    <Part title={title}>
      <Rows label={title}>
        {groups.slice(0, shown).map(([key, own]) => {
          const { run_id, stays, needed_by = '' } = own[0] as Finding;
          return (
            <li key={key}>
              <RowTitle title={run_id ? <RunLink run={run_id} /> : t('outside')}>
                {stays && <p className="text-warn">{t(`stays.${stays}`, { run: needed_by })}</p>}
                {own.map((finding, at) => (
                  <FindingLine key={at} finding={finding} />
                ))}
              </RowTitle>
            </li>
          );
        })}
      </Rows>
      {groups.length > shown && (
        <Button className="self-start" onClick={() => setShown(shown + RUNS_AT_ONCE)}>
          {t('more', { count: groups.length - shown })}
        </Button>
      )}
    </Part>
  );
}
