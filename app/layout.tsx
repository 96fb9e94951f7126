import type { Metadata, Viewport } from 'next';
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
  const locale = await getLocale();
  return (
    <html lang={LANGUAGE_TAGS[locale]} data-theme={await readTheme()}>
      <body>
        <Providers locale={locale}>{children}</Providers>
      </body>
    </html>
  );
}
