import { getTranslations } from 'next-intl/server';
import type { Section } from './navigation';

/** The `generateMetadata` of a page that is named for its section. */
export function titled(section: Section['name']) {
  return async () => ({ title: (await getTranslations('shell.sections'))(section) });
}
