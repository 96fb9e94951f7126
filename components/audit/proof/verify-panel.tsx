'use client';

import { ShieldCheck } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import { verifyAction } from '@/app/(console)/(audit)/integrity/actions';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { useSend } from '@/components/ui/use-send';
import { isJsonObject } from '@/lib/core/json';
import type { VerifyReport } from '@/lib/services/audit/verify/verification';
import { unwrap } from '@/lib/web/client';
import { runLink } from '@/lib/web/links';

async function sealIn(file: File) {
  const value: unknown = await new Response(file).json().catch(() => undefined);
  return isJsonObject(value) && value.format === 'trisluice.seal' ? value : null;
}

function Report({
  report: { ok, checked, faults, more_faults, unsealed_events, removed_runs },
}: {
  report: VerifyReport;
}) {
  const t = useTranslations('proof.verify');
  if (ok) {
    return (
      <Notice role="status" icon={ShieldCheck}>
        <b>{t('sound')}</b> {t('counts', checked)} {checked.kept_seals > 0 && t('kept')}{' '}
        {removed_runs && t('removed', { count: removed_runs })}{' '}
        {unsealed_events > 0 && t('unsealed', { count: unsealed_events })}
      </Notice>
    );
  }
  return (
    <Notice role="alert" tone="danger">
      <b>{t('damaged')}</b>
      <ul className="mt-1 wrap-anywhere">
        {faults.map(({ stream_id, seq, problem }) => (
          <li key={stream_id}>
            {stream_id.startsWith('run:') ? (
              <Link href={runLink(stream_id.slice('run:'.length))} prefetch={false} className="underline">
                {stream_id}
              </Link>
            ) : (
              stream_id
            )}
            {seq !== undefined && ` · ${t('event', { seq })}`}: {problem}
          </li>
        ))}
        {more_faults && <li>…</li>}
      </ul>
    </Notice>
  );
}

export function VerifyPanel() {
  const t = useTranslations('proof.verify');
  const [kept, setKept] = useState<object | null>();
  const verify = useSend({ mutationFn: () => unwrap(verifyAction({ seals: kept ? [kept] : [] })) });
  async function choose(file: File | undefined) {
    verify.reset();
    setKept(file && (await sealIn(file)));
  }
  return (
    <>
      <p className="text-muted">{t('lead')}</p>
      <div className="max-w-md">
        <Field label={t('keptSeal')} error={kept === null ? t('notASeal') : undefined}>
          <Input
            type="file"
            accept=".json"
            className="file:mr-3 file:h-full file:font-medium"
            onChange={(event) => void choose(event.target.files?.[0])}
          />
        </Field>
      </div>
      <Button
        variant="primary"
        className="self-start"
        busy={verify.isPending}
        disabledReason={kept === null ? t('notASeal') : undefined}
        onClick={() => verify.mutate()}
      >
        {t('action')}
      </Button>
      {verify.error && <ErrorState error={verify.error} />}
      {verify.data && <Report report={verify.data} />}
    </>
  );
}
