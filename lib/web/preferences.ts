export const LOCALES = ['en', 'zh'] as const;
export type Locale = (typeof LOCALES)[number];
export const LANGUAGE_TAGS: Record<Locale, string> = { en: 'en', zh: 'zh-CN' };
export const LANGUAGE_NAMES: Record<Locale, string> = { en: 'English', zh: '简体中文' };

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

export const PREFERENCE_COOKIES = { locale: 'trisluice.locale', theme: 'trisluice.theme' };

/** The reader's choice, or else the language that the browser likes best among ours. */
export function chooseLocale(chosen: string | undefined, acceptLanguage: string): Locale {
  const liked = acceptLanguage
    .toLowerCase()
    .split(',')
    .map((entry) => ({ language: entry.trim().split(/[-;]/)[0], weight: Number(entry.split('q=')[1] ?? 1) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .map(({ language }) => language);
  return [chosen, ...liked].flatMap((name) => LOCALES.filter((locale) => locale === name))[0] ?? 'en';
}
