'use client';

import { useTranslations } from 'next-intl';
import { planAcceptanceAction } from '@/app/(console)/(config)/servers/actions';
import { YamlDiff } from '@/components/config/changes/entry-diff';
import { useReview } from '@/components/config/changes/use-review';
import { Part } from '@/components/config/page-head';
import { AgentText } from '@/components/ui/agent-text';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { useSend } from '@/components/ui/use-send';
import type { JsonObject } from '@/lib/core/json';
import type { UpstreamTool } from '@/lib/domain/policy/types';
import type { ServerDetail } from '@/lib/services/config/servers/get-server';
import { unwrap } from '@/lib/web/client';

interface DriftProps {
  server: ServerDetail;
  drift: NonNullable<ServerDetail['drift']>;
  mayConfigure: boolean;
}

const asJson = (tool?: UpstreamTool) => (tool ? (tool as unknown as JsonObject) : null);

export function DriftView({ server, drift, mayConfigure }: DriftProps) {
  const t = useTranslations('servers');
  const review = useReview();
  const plan = useSend({
    mutationFn: () => unwrap(planAcceptanceAction(server.name, drift.digest)),
    onSuccess: review.start,
  });
  const error = plan.error ?? review.error;
  const accept = (
    <Button
      size="sm"
      busy={plan.isPending || review.busy}
      disabledReason={mayConfigure ? undefined : t('adminsOnly')}
      onClick={() => plan.mutate()}
    >
      {t('drift.accept')}
    </Button>
  );
  return (
    <Part title={t('drift.title')}>
      <Notice tone="high" action={accept}>
        {t(drift.tools.length > 0 ? 'drift.body' : 'drift.onlyInstructions')}
      </Notice>
      {error && <ErrorState error={error} />}
      {drift.version !== server.pinned_version && (
        <YamlDiff before={{ version: server.pinned_version ?? '' }} after={{ version: drift.version }} />
      )}
      {drift.tools.map(({ name, change, pinned, now }) => (
        <div key={name} className="flex flex-col gap-1.5">
          <h3>
            <AgentText text={name} className="font-medium" />{' '}
            <span className="text-muted">{t(`drift.${change}`)}</span>
          </h3>
          {change === 'changed' && <YamlDiff before={asJson(pinned)} after={asJson(now)} />}
        </div>
      ))}
      {drift.instructions !== undefined && (
        <YamlDiff
          before={{ instructions: server.instructions ?? '' }}
          after={{ instructions: drift.instructions }}
        />
      )}
      {review.dialog}
    </Part>
  );
}
