'use client';

import { QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type Locale, NextIntlClientProvider } from 'next-intl';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useEffect, useState } from 'react';
import { isGateError } from '@/lib/core/errors';
import { signInLink } from '@/lib/web/links';
import { CATALOG } from '@/lib/web/messages/catalog';
import { useValidityWords } from './use-validity-words';

function createQueryClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({
      onError(error) {
        if (!isGateError(error) || error.code !== 'unauthenticated') return;
        location.assign(signInLink(location.pathname + location.search));
      },
    }),
    defaultOptions: {
      // The server may be on this machine, so the browser's idea of being offline says nothing.
      queries: {
        networkMode: 'always',
        staleTime: 1_000,
        retry: (failures, error) => failures < 1 && isGateError(error) && error.code === 'unavailable',
      },
      mutations: { networkMode: 'always' },
    },
  });
}

/** A component of its own, since its words come from the provider around it. */
function ValidityWords() {
  useValidityWords();
  return null;
}

/** The words are part of the script, which a browser keeps. Passed from the server, they would be most of every page. */
export function Providers({ locale, children }: { locale: Locale; children: ReactNode }) {
  const [client] = useState(createQueryClient);
  // Whatever drives the page by script can wait for this before it clicks.
  useEffect(() => document.documentElement.setAttribute('data-hydrated', ''), []);
  return (
    <NextIntlClientProvider locale={locale} messages={CATALOG[locale]} timeZone="UTC">
      <ValidityWords />
      <QueryClientProvider client={client}>
        <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
      </QueryClientProvider>
    </NextIntlClientProvider>
  );
}
