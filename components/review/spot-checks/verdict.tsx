import { Check, X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { reviewSpotCheckAction } from '@/app/(console)/(review)/spot-checks/actions';
import { LoweringNotice } from '@/components/review/autonomy/lowering-notice';
import { AgentText } from '@/components/ui/agent-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import { Time } from '@/components/ui/time';
import { useSend } from '@/components/ui/use-send';
import { LIMITS } from '@/lib/core/limits';
import type { SpotCheck } from '@/lib/services/review/list-spot-checks';
import { unwrap } from '@/lib/web/client';

interface Review {
  verdict: 'fine' | 'not_fine';
  reason?: string;
}

export function Verdict({ check, gone }: { check: SpotCheck; gone: boolean }) {
  const t = useTranslations('oversight.spotChecks');
  const [objecting, setObjecting] = useState(false);
  const [reason, setReason] = useState('');
  const send = useSend({
    mutationFn: (review: Review) => unwrap(reviewSpotCheckAction(check.run_id, check.step_id, review)),
  });
  if (send.isSuccess) return <Given {...send.variables} />;
  if (check.status !== 'open') return <Given verdict={check.status} {...check.review} />;

  const barred = gone && !send.isPending ? t('gone') : check.barred && t(`barred.${check.barred}`);
  const failure = send.error && <ErrorState error={send.error} />;
  return (
    <>
      {!objecting && failure}
      <div className="flex flex-wrap items-center gap-2">
        <Button
          className="max-md:flex-1"
          disabledReason={barred}
          busy={send.isPending && !objecting}
          onClick={() => send.mutate({ verdict: 'fine' })}
        >
          <Check aria-hidden />
          {t('status.fine')}
        </Button>
        <Dialog
          open={objecting}
          onOpenChange={setObjecting}
          title={t('object.title', { tool: check.tool })}
          description={t('object.consequence')}
          trigger={
            <Button variant="danger" className="max-md:flex-1" disabledReason={barred}>
              <X aria-hidden />
              {t('status.not_fine')}
            </Button>
          }
        >
          <div className="flex flex-col gap-4">
            <LoweringNotice cause="spot_checks" steps={[check]} />
            <Field label={t('object.reason')}>
              <Textarea
                maxLength={LIMITS.textChars}
                value={reason}
                onChange={({ target }) => setReason(target.value)}
              />
            </Field>
            {failure}
            <Button
              variant="destructive"
              className="md:self-end"
              disabledReason={barred ?? (reason.trim() ? undefined : t('object.needsReason'))}
              busy={send.isPending}
              onClick={() => send.mutate({ verdict: 'not_fine', reason: reason.trim() })}
            >
              {t('object.confirm')}
            </Button>
          </div>
        </Dialog>
        {barred && <p className="text-muted max-md:basis-full">{barred}</p>}
      </div>
    </>
  );
}

/** As tall as the buttons that it replaces, so the next card stays where it was. */
function Given({ verdict, reason, by, at }: Review & { by?: string; at?: string }) {
  const t = useTranslations('oversight.spotChecks');
  return (
    <div
      role={by ? undefined : 'status'}
      className="flex min-h-8 flex-wrap items-center gap-x-2 gap-y-1 max-md:min-h-10"
    >
      <Badge tone={verdict === 'fine' ? 'ok' : 'danger'}>
        {verdict === 'fine' ? <Check aria-hidden /> : <X aria-hidden />}
        {t(`status.${verdict}`)}
      </Badge>
      {reason && <AgentText text={reason} className="min-w-0" />}
      <span className="text-muted wrap-anywhere">
        {by ?? t('recorded')} {at && <Time value={at} />}
      </span>
    </div>
  );
}
