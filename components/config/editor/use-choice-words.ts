import { useTranslations } from 'next-intl';

type Words = { (key: string): string; has(key: string): boolean };

/** The words for one of a key's values. Values that are names, such as HTTP's methods, stay as they are written. */
export function useChoiceWords(): (value: string, among: readonly unknown[]) => string {
  const t = useTranslations('editor.choices') as unknown as Words;
  return (value, among) => (among.every((other) => t.has(String(other))) ? t(value) : value);
}
