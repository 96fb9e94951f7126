'use client';

import { Check, Copy } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useState } from 'react';
import { buttonStyle } from './button-style';

const CONFIRM_MS = 2_500;

/** `what` names the value for a screen reader: "Copy action hash". */
export function CopyButton({ value, what }: { value: string; what: string }) {
  const t = useTranslations('common');
  const [outcome, setOutcome] = useState<'copied' | 'copyFailed'>();

  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(value);
      setOutcome('copied');
    } catch {
      setOutcome('copyFailed');
    }
  }

  const label = t('copy', { what });
  return (
    <span className="relative inline-flex items-center font-sans">
      <button
        type="button"
        aria-label={label}
        title={label}
        onClick={copy}
        className={buttonStyle({ variant: 'ghost', size: 'icon' })}
      >
        {outcome === 'copied' ? <Check aria-hidden className="text-ok" /> : <Copy aria-hidden />}
      </button>
      <span role="status" className={outcome === 'copyFailed' ? 'text-danger text-xs' : 'sr-only'}>
        {outcome && t(outcome)}
      </span>
    </span>
  );
}
