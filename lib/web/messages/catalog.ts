import * as en from './en';
import * as zh from './zh';

export const CATALOG = { en: { ...en }, zh: { ...zh } };

declare module 'next-intl' {
  interface AppConfig {
    Locale: keyof typeof CATALOG;
    Messages: typeof CATALOG.en;
  }
}
