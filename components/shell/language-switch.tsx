'use client';

import { Languages } from 'lucide-react';
import { useLocale } from 'next-intl';
import { Button } from '@/components/ui/button';
import { LANGUAGE_NAMES, LANGUAGE_TAGS, LOCALES } from '@/lib/web/preferences';
import { usePreference } from './use-preference';

export function LanguageSwitch() {
  const current = useLocale();
  const choose = usePreference('locale');
  return LOCALES.filter((locale) => locale !== current).map((locale) => (
    <Button key={locale} variant="ghost" lang={LANGUAGE_TAGS[locale]} onClick={() => choose(locale)}>
      <Languages aria-hidden />
      {LANGUAGE_NAMES[locale]}
    </Button>
  ));
}
