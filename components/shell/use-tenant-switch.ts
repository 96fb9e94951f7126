'use client';

import { useEffect } from 'react';
import { switchTenantAction } from '@/app/(console)/(people)/account/actions';
import { useSend } from '@/components/ui/use-send';
import { unwrap } from '@/lib/web/client';

const CHANNEL = 'trisluice.tenant';

/** A browser's tabs share one session. All of them start afresh, so that no form of one tenant is sent to another. */
export function useTenantSwitch(landing = '/') {
  useEffect(() => {
    const channel = new BroadcastChannel(CHANNEL);
    channel.onmessage = () => location.assign(landing);
    return () => channel.close();
  }, [landing]);
  return useSend({
    mutationFn: (tenant: string) => unwrap(switchTenantAction(tenant)),
    onSuccess: () => new BroadcastChannel(CHANNEL).postMessage(null),
  });
}
