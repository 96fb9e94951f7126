'use client';

import { ArrowDownToLine, Pause } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useEffect, useRef } from 'react';
import { Button } from '@/components/ui/button';
import { timelineLink, type View } from './address';
import { usePlace } from './queries';

const FIRST_SEQ = 'data-first-seq';

export function FollowSwitch({ runId, view }: { runId: string; view: View }) {
  const t = useTranslations('timeline');
  const { follow } = usePlace();

  function toggle() {
    const from = document.querySelector(`[${FIRST_SEQ}]`)?.getAttribute(FIRST_SEQ) ?? undefined;
    history.replaceState(null, '', timelineLink(runId, view, follow ? { from } : { follow: '1' }));
  }

  return (
    <Button
      size="sm"
      variant={follow ? 'primary' : 'secondary'}
      aria-pressed={Boolean(follow)}
      onClick={toggle}
    >
      {follow ? <Pause aria-hidden /> : <ArrowDownToLine aria-hidden />}
      <span className="max-sm:sr-only">{t('follow')}</span>
    </Button>
  );
}

/** The end of a stretch. It stays in view while the run is followed, and tells the switch where to stop. */
export function StretchEnd({ items }: { items: { seq: number }[] }) {
  const end = useRef<HTMLDivElement>(null);
  const { follow } = usePlace();
  useEffect(() => {
    if (follow) end.current?.scrollIntoView({ block: 'end' });
  }, [follow, items]);
  return <div ref={end} {...{ [FIRST_SEQ]: items[0]?.seq }} className="h-6" />;
}
