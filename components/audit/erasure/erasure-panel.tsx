'use client';

import { useTranslations } from 'next-intl';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input, Textarea } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { LIMITS } from '@/lib/core/limits';
import { FindingList } from './finding-list';
import { type Swept, useSweep } from './use-sweep';

function Summary({
  swept: { asked, findings, searched, isWhole },
  action,
}: {
  swept: Swept;
  action: ReactNode;
}) {
  const t = useTranslations('erasure');
  const all = findings.reduce((sum, { count }) => sum + count, 0);
  const left = findings.reduce((sum, { count, stays }) => sum + (stays ? count : 0), 0);
  const [tone, sentence] = !isWhole
    ? (['warn', t('unfinished')] as const)
    : all === 0
      ? (['neutral', t('nothing', { searched })] as const)
      : asked.dry_run
        ? (['neutral', t('found', { places: all, searched })] as const)
        : left > 0
          ? (['warn', t('partly', { places: all - left, left })] as const)
          : (['ok', t('erased', { places: all })] as const);
  return (
    <Notice role="status" tone={tone} action={action}>
      {sentence}
    </Notice>
  );
}

export function ErasurePanel() {
  const t = useTranslations('erasure');
  const [confirming, setConfirming] = useState(false);
  const { swept, start, stop, reset, isPending, error } = useSweep(() => setConfirming(false));
  const going = swept?.findings.filter(({ stays }) => !stays) ?? [];
  const eraseButton = swept?.asked.dry_run && swept.isWhole && going.length > 0 && (
    <Button variant="danger" onClick={() => setConfirming(true)}>
      {t('erase')}
    </Button>
  );
  return (
    <>
      {/* By POST, so that a press before the page is ready puts the text in no address. */}
      <form
        method="post"
        autoComplete="off"
        className="flex max-w-xl flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          start({
            containing: String(form.get('containing')),
            whole_word: form.has('whole_word'),
            dry_run: true,
          });
        }}
      >
        <Field label={t('text')} hint={t('textHint')}>
          <Input name="containing" required spellCheck={false} maxLength={LIMITS.erasedTextChars} />
        </Field>
        <Checkbox name="whole_word" label={t('wholeWord')} />
        <Button type="submit" variant="primary" className="self-start" busy={isPending}>
          {t('find')}
        </Button>
        {error && !confirming && <ErrorState error={error} />}
      </form>
      {swept && isPending && !confirming && (
        <Notice role="status" action={<Button onClick={stop}>{t('stop')}</Button>}>
          {t('progress', { searched: swept.searched, runs: Math.max(swept.runs, swept.searched) })}
        </Notice>
      )}
      {swept && (!isPending || confirming) && <Summary swept={swept} action={eraseButton} />}
      <FindingList title={t('staying')} findings={swept?.findings.filter(({ stays }) => stays) ?? []} />
      <FindingList title={t(swept?.asked.dry_run ? 'going' : 'gone')} findings={going} />
      <Dialog
        open={confirming}
        onOpenChange={(open) => {
          setConfirming(open);
          if (!isPending) reset();
        }}
        title={t('confirmTitle')}
        description={t('consequence')}
      >
        <form
          method="post"
          autoComplete="off"
          className="flex flex-col gap-4"
          onSubmit={(event) => {
            event.preventDefault();
            const reason = String(new FormData(event.currentTarget).get('reason'));
            if (swept) start({ ...swept.asked, dry_run: false, reason });
          }}
        >
          <Field label={t('reason')} hint={t('reasonHint')}>
            <Textarea name="reason" required />
          </Field>
          {error && <ErrorState error={error} />}
          <Button type="submit" variant="destructive" className="md:self-end" busy={isPending}>
            {t('confirm')}
          </Button>
        </form>
      </Dialog>
    </>
  );
}
