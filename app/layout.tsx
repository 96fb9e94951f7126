import type { Metadata, Viewport } from 'next';
import { NextIntlClientProvider } from 'next-intl';
import { getLocale } from 'next-intl/server';
import type { ReactNode } from 'react';
import { Providers } from '@/components/shell/providers';
import { LANGUAGE_TAGS } from '@/lib/web/preferences';
import { readTheme } from '@/lib/web/read-preferences';
import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './globals.css';

export const metadata: Metadata = {
  title: { default: 'Trisluice', template: '%s · Trisluice' },
  icons: { icon: '/icon.svg', apple: '/icons/apple.png' },
  manifest: '/manifest.webmanifest',
  robots: { index: false },
};

export const viewport: Viewport = { viewportFit: 'cover' };

export default async function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang={LANGUAGE_TAGS[await getLocale()]} data-theme={await readTheme()}>
      <body>
        <NextIntlClientProvider>
          <Providers>{children}</Providers>
        </NextIntlClientProvider>
      </body>
    </html>
  );
}
