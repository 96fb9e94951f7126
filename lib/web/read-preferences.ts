import { cookies, headers } from 'next/headers';
import { chooseLocale, type Locale, PREFERENCE_COOKIES, type Theme, THEMES } from './preferences';

export async function readLocale(): Promise<Locale> {
  const chosen = (await cookies()).get(PREFERENCE_COOKIES.locale)?.value;
  return chooseLocale(chosen, (await headers()).get('accept-language') ?? '');
}

export async function readTheme(): Promise<Theme> {
  const chosen = (await cookies()).get(PREFERENCE_COOKIES.theme)?.value;
  return THEMES.find((theme) => theme === chosen) ?? 'system';
}
