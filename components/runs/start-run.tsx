'use client';

import { useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import { startRunAction } from '@/app/(console)/(review)/inbox/actions';
import { Button } from '@/components/ui/button';
import { buttonStyle } from '@/components/ui/button-style';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Select, Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { forget, useKept } from '@/components/ui/use-kept';
import { useSend } from '@/components/ui/use-send';
import type { List } from '@/lib/core/wire';
import type { Startable } from '@/lib/services/runs/start-run';
import { getJson, unwrap } from '@/lib/web/client';
import { runLink } from '@/lib/web/links';

const GOAL_CHARS = 2_000;

/** It finds its own data, and draws nothing for a person who has no context to start a run in. */
export function StartRun() {
  const t = useTranslations('start');
  const [open, setOpen] = useState(false);
  const { data } = useQuery({
    queryKey: ['startable'],
    queryFn: ({ signal }) => getJson<List<Startable>>('start', {}, signal),
  });
  if (!data?.items.length) return null;
  const trigger = (
    <Button variant="primary">
      <Play aria-hidden />
      {t('open')}
    </Button>
  );
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      title={t('open')}
      description={t('description')}
      trigger={trigger}
    >
      <StartForm contexts={data.items} onDone={() => setOpen(false)} />
    </Dialog>
  );
}

function StartForm({ contexts, onDone }: { contexts: Startable[]; onDone(): void }) {
  const t = useTranslations('start');
  const [context, setContext] = useKept('start context', contexts[0]?.context);
  const [typed, setTyped] = useKept<string | undefined>('start goal', undefined);
  const chosen = contexts.find((each) => each.context === context);
  const goal = typed ?? chosen?.example ?? '';
  const start = useSend({
    mutationFn: () => unwrap(startRunAction({ context, goal })),
    onSuccess: () => forget('start goal'),
  });

  if (start.isSuccess) {
    const { run_id, visible } = start.data;
    return (
      <div className="flex flex-col gap-4">
        <Notice tone="ok" role="status">
          {t('started')}
        </Notice>
        <div className="flex flex-wrap justify-end gap-2">
          {visible && (
            <Link href={runLink(run_id)} className={buttonStyle()}>
              {t('openRun')}
            </Link>
          )}
          <Link autoFocus href="/inbox" onClick={onDone} className={buttonStyle({ variant: 'primary' })}>
            {t('toInbox')}
          </Link>
        </div>
      </div>
    );
  }
  return (
    <div className="flex flex-col gap-4">
      <Field label={t('context')}>
        <Select value={context} onChange={({ target }) => setContext(target.value)}>
          {contexts.map((each) => (
            <option key={each.context} value={each.context}>
              {each.context} · {each.environment}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t('goal')}>
        <Textarea maxLength={GOAL_CHARS} value={goal} onChange={({ target }) => setTyped(target.value)} />
      </Field>
      {start.error && <ErrorState error={start.error} />}
      <Button
        variant="primary"
        className="md:self-end"
        disabledReason={chosen?.unreachable ? t('unreachable') : goal.trim() ? undefined : t('needsGoal')}
        busy={start.isPending}
        onClick={() => start.mutate()}
      >
        {t('confirm')}
      </Button>
    </div>
  );
}
