'use client';

import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { useLocale, useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { Switch } from 'radix-ui';
import { useId, useTransition } from 'react';
import { addDeviceAction, removeDevicesAction } from '@/app/(console)/(people)/account/push-actions';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { useSend } from '@/components/ui/use-send';
import { isGateError } from '@/lib/core/errors';
import { unwrap } from '@/lib/web/client';
import { currentSubscription, digestOf, pushObstacle, subscribe } from './subscription';

interface PushSwitchProps {
  devices: { digest: string; failing: boolean }[];
  public_key: string;
}

async function readBrowser() {
  const subscription = await currentSubscription().catch(() => undefined);
  const digest = subscription && (await digestOf(subscription));
  return { obstacle: pushObstacle(), endpoint: subscription?.endpoint, digest };
}

export function PushSwitch({ devices, public_key }: PushSwitchProps) {
  const [t, locale, router, id] = [useTranslations('push'), useLocale(), useRouter(), useId()];
  const [refreshing, startRefresh] = useTransition();
  const browser = useQuery({ queryKey: ['push'], queryFn: readBrowser });
  const { obstacle, endpoint, digest } = browser.data ?? {};
  const change = useSend({
    async mutationFn(to: 'on' | 'off' | 'all off') {
      if (to !== 'on') return unwrap(removeDevicesAction(to === 'off' ? { endpoint } : {}));
      const subscription = await subscribe(public_key);
      if (subscription) await unwrap(addDeviceAction({ ...subscription.toJSON(), locale }));
    },
    async onSettled() {
      await browser.refetch();
      startRefresh(() => router.refresh());
    },
  });
  const own = devices.find((device) => device.digest === digest);
  const others = devices.length - (own ? 1 : 0);
  const busy = change.isPending || refreshing || browser.isPending;
  const isInert = busy || (obstacle !== undefined && !own);
  return (
    <>
      <div className="flex items-center gap-3">
        <Switch.Root
          id={id}
          checked={own !== undefined}
          aria-disabled={isInert || undefined}
          aria-describedby={obstacle && `${id}-why`}
          onCheckedChange={(on) => isInert || change.mutate(on ? 'on' : 'off')}
          className={clsx(
            'bg-line-strong data-[state=checked]:bg-accent h-6 w-10 shrink-0 rounded-full p-0.5',
            isInert && 'opacity-60',
          )}
        >
          <Switch.Thumb className="bg-surface block size-5 rounded-full transition-transform data-[state=checked]:translate-x-4" />
        </Switch.Root>
        <label htmlFor={id}>{t('switch')}</label>
      </div>
      {obstacle && (
        <p id={`${id}-why`} className="text-muted">
          {t(`cannot.${obstacle}`)}
        </p>
      )}
      {own?.failing && <Notice tone="warn">{t('failing')}</Notice>}
      {isGateError(change.error) ? (
        <ErrorState error={change.error} />
      ) : (
        change.error && (
          <Notice tone="danger" role="alert">
            {t('notSubscribed')}
          </Notice>
        )
      )}
      {browser.isSuccess && others > 0 && (
        <div className="flex flex-wrap items-center gap-3">
          <p className="text-muted">{t('others', { count: others })}</p>
          <Button size="sm" busy={busy} onClick={() => change.mutate('all off')}>
            {t('allOff')}
          </Button>
        </div>
      )}
    </>
  );
}
