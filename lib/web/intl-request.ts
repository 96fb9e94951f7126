import { getRequestConfig } from 'next-intl/server';
import { CATALOG } from './messages/catalog';
import { readLocale } from './read-preferences';

export default getRequestConfig(async () => {
  const locale = await readLocale();
  // The server cannot know the reader's zone. `Time` formats in the browser.
  return { locale, messages: CATALOG[locale], timeZone: 'UTC' };
});
