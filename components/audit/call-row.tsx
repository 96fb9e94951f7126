import { Check, UserCheck } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { Badge } from '@/components/ui/badge';
import { AgentLine } from '@/components/ui/marked-text';
import { StatusBadge } from '@/components/ui/status-badge';
import { Time } from '@/components/ui/time';
import type { AuditCall } from '@/lib/views/audit/calls';
import { summarise } from '@/lib/views/review/summary';
import { namedLeaves } from '@/lib/core/values';
import { callLink } from './address';

/** For a call that was let through: by whom, and then what came of it. */
export function VerdictBadges({ verdict, status }: Pick<AuditCall, 'verdict' | 'status'>) {
  const t = useTranslations('audit.verdict');
  if (verdict !== 'allowed' && verdict !== 'approved') return <StatusBadge status={verdict} />;
  return (
    <>
      <Badge>
        {verdict === 'allowed' ? <Check aria-hidden /> : <UserCheck aria-hidden />}
        {t(verdict)}
      </Badge>
      {status !== 'approved' && <StatusBadge status={status} />}
    </>
  );
}

const SUMMARY_CHARS = 160;

/** A call that was found by a value shows its values, which its sentence may leave out. */
export function CallRow({ call, byValue }: { call: AuditCall; byValue: boolean }) {
  const t = useTranslations('audit.calls');
  const code = useTranslations('common.callCodes');
  const people = call.decisions.map(({ by }) => by).join(', ');
  return (
    <li className="border-b">
      <Link
        href={callLink(call.run_id, call.step_id)}
        prefetch={false}
        className="hover:bg-canvas grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 gap-y-1 px-4 py-2.5 -outline-offset-2 md:px-6 lg:grid-cols-[minmax(0,1fr)_19rem_7rem]"
      >
        <span className="min-w-0">
          <span className="flex min-w-0 flex-wrap items-baseline gap-x-2">
            <AgentLine text={call.tool} className="font-medium" />
            {call.reference && (
              <AgentLine text={call.reference} className="bg-sunken rounded px-1 font-mono text-xs" />
            )}
            <span className="text-muted truncate text-xs">
              {call.agent} · {call.environment}
            </span>
          </span>
          {call.params ? (
            <AgentLine
              text={(!byValue && call.summary) || summarise(namedLeaves(call.params), SUMMARY_CHARS)}
              className="text-muted"
            />
          ) : (
            <span className="text-muted italic">{t(`omitted.${call.params_omitted ?? 'damaged'}`)}</span>
          )}
        </span>
        <span className="min-w-0 max-lg:order-last max-lg:col-span-2">
          <span className="flex gap-1">
            <VerdictBadges verdict={call.verdict} status={call.status} />
          </span>
          <span className="text-muted mt-0.5 block truncate text-xs">
            {people || (call.would_require ? t('recordMode') : call.code && code(call.code))}
          </span>
        </span>
        <Time value={call.at} className="text-muted text-right text-xs/5" />
      </Link>
    </li>
  );
}
