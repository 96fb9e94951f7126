import { useTranslations } from 'next-intl';
import { useEffect } from 'react';

/** A browser words its own checks of a form in its own language, which need not be the page's. */
export function useValidityWords(): void {
  const t = useTranslations('common.validity');
  useEffect(() => {
    const worded = new Set<HTMLInputElement>();
    function wordsFor({ validity, type, min, max, minLength }: HTMLInputElement): string {
      if (validity.valueMissing) return t('required');
      if (validity.typeMismatch) return t(type === 'url' ? 'url' : 'email');
      if (validity.tooShort) return t('tooShort', { limit: minLength });
      if (validity.rangeUnderflow) return t('atLeast', { limit: min });
      return validity.rangeOverflow ? t('atMost', { limit: max }) : t('other');
    }
    function word({ target }: Event) {
      const control = target as HTMLInputElement;
      control.setCustomValidity(wordsFor(control));
      worded.add(control);
    }
    // A control with such words counts as invalid, so they go before the form is checked again.
    function clear() {
      for (const control of worded) control.setCustomValidity('');
      worded.clear();
    }
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    document.addEventListener('invalid', word, options);
    for (const type of ['input', 'click', 'keydown']) document.addEventListener(type, clear, options);
    return () => listening.abort();
  }, [t]);
}
