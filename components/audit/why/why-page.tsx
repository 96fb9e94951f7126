'use client';

import { Printer } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { VerdictBadges } from '@/components/audit/call-row';
import { PageBody, PageHead } from '@/components/config/page-head';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { RiskBadge } from '@/components/ui/risk-badge';
import { ServerWords } from '@/components/ui/server-words';
import type { Explanation } from '@/lib/services/audit/explain-call';
import type { ProvenEvents } from '@/lib/services/audit/prove-events';
import { runLink } from '@/lib/web/links';
import { Outcome } from './outcome';
import { People, ShownCard } from './people';
import { Whole } from './pieces';
import { Policy } from './policy';
import { Proof } from './proof';
import { Request } from './request';

/** `proven` is the cause, if the log gives no proof. */
export function WhyPage({ call, proven }: { call: Explanation; proven: ProvenEvents | string }) {
  const [t, audit] = [useTranslations('audit.why'), useTranslations('audit')];
  const { verdict, since } = call;
  const question =
    verdict === 'allowed' || verdict === 'approved'
      ? 'allowed'
      : verdict === 'pending'
        ? 'waiting'
        : 'refused';
  const changes = [
    since.tool_retired && t('since.tool'),
    since.key_revoked_at && t('since.key'),
    ...since.people_removed.map((email) => t('since.person', { email })),
  ].filter(Boolean);
  return (
    <article className="@container print:[zoom:0.6] print:**:max-w-none">
      <PageHead title={t(`title.${question}`)} parent={{ href: '/audit', label: audit('title') }}>
        <Button size="sm" className="print:hidden" onClick={() => window.print()}>
          <Printer aria-hidden />
          {t('print')}
        </Button>
      </PageHead>
      <PageBody>
        <div className="wrap-anywhere">
          <p className="flex flex-wrap items-center gap-2 text-base font-medium">
            <Whole text={call.tool} />
            {call.reference && <Whole mono text={call.reference} />}
            <RiskBadge risk={call.risk_level} />
            <VerdictBadges verdict={verdict} status={call.status} />
          </p>
          <Link href={runLink(call.run_id, call.step_id)} className="link font-mono text-xs">
            {call.run_id} / {call.step_id}
          </Link>
        </div>
        {typeof proven === 'string' && (
          <Notice tone="danger" role="alert">
            {t('unvouched')} <ServerWords message={proven} />
          </Notice>
        )}
        {changes.length > 0 && (
          <Notice>
            {t('since.lead')} {changes.join(' ')}
          </Notice>
        )}
        {call.masked && <Notice>{audit('masked')}</Notice>}
        {call.erased.length > 0 && <Notice>{t('erased')}</Notice>}
        <Request call={call} />
        <Policy call={call} />
        {call.approval && <ShownCard approval={call.approval} />}
        {(call.approval ?? call.replacements[0]) && <People call={call} />}
        <Outcome call={call} />
        {typeof proven !== 'string' && <Proof call={call} proven={proven} />}
      </PageBody>
    </article>
  );
}
