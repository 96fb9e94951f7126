import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'next-intl';
import { useEffect, useState } from 'react';
import type { RunIntegrity } from '@/lib/services/audit/verify/check-one-run';
import { getJson } from '@/lib/web/client';
import { Fact } from './part';

/** Each reading checks the whole run, so a live run is read at this pace and not at every event. */
const AGAIN_MS = 10_000;
/** To check a long run is more work than to show its start, which therefore goes first. */
const LONG_RUN = { events: 100, waitMs: 1_000 };

export function LogStatus({ runId, seq }: { runId: string; seq: number }) {
  const t = useTranslations('timeline.log');
  const [isDue, setDue] = useState(seq < LONG_RUN.events);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true), LONG_RUN.waitMs);
    return () => clearTimeout(timer);
  }, []);
  const { data, error } = useQuery({
    queryKey: ['integrity', runId],
    queryFn: ({ signal }) => getJson<RunIntegrity>(`runs/${encodeURIComponent(runId)}/integrity`, {}, signal),
    enabled: isDue,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.sealed_to ?? 0) < seq && !state.data?.fault && AGAIN_MS,
    gcTime: 0,
  });
  return (
    <Fact label={t('label')}>
      {data?.fault ? (
        <span role="alert" className="text-danger font-medium">
          {data.fault.seq === undefined
            ? t('damaged', { problem: data.fault.problem })
            : t('fault', { seq: data.fault.seq, problem: data.fault.problem })}
        </span>
      ) : data ? (
        <span title={t('extent', { verified: data.verified_to, sealed: data.sealed_to })}>
          {t(data.sealed_to < data.verified_to ? 'unsealed' : 'sound')}
        </span>
      ) : (
        <span className="text-muted">{t(error ? 'unread' : 'checking')}</span>
      )}
    </Fact>
  );
}
