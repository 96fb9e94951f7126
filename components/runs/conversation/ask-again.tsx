import { useQuery } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { type FormEvent, useState } from 'react';
import { askTurnAgainAction, getTurnSettingAction } from '@/app/(console)/runs/actions';
import { useRunAction } from '@/components/runs/timeline/queries';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input, Select, Textarea } from '@/components/ui/input';
import { SkeletonRows } from '@/components/ui/skeleton';
import type { Provider } from '@/lib/domain/models/endpoints';
import type { TurnSetting } from '@/lib/services/runs/ask-again';
import type { TurnChange } from '@/lib/views/runs/ask-again/request';
import { unwrap } from '@/lib/web/client';
import { TurnAnswers } from './turn-answers';

/** It outlives the dialog, so that closing that loses neither what was typed nor an answer that was paid for. */
function useAsking(runId: string, stepId: string) {
  const [change, setChange] = useState<TurnChange>({});
  const ask = useRunAction(runId, (asked: TurnChange) => askTurnAgainAction(runId, stepId, asked));
  return { change, setChange, ask };
}

function AskForm({
  setting,
  change,
  setChange,
  ask,
}: { setting: TurnSetting } & ReturnType<typeof useAsking>) {
  const t = useTranslations('conversation.again');
  const { system, model, provider } = { ...setting, ...change };
  function submit(event: FormEvent) {
    event.preventDefault();
    // A prompt that was not changed keeps the blocks that it was sent in.
    if (!ask.isPending)
      ask.mutate({ provider, model: model.trim(), system: system === setting.system ? undefined : system });
  }
  return (
    <form onSubmit={submit} className="flex flex-col gap-4">
      <Field label={t('system')}>
        <Textarea
          rows={6}
          value={system}
          onChange={({ target }) => setChange({ ...change, system: target.value })}
        />
      </Field>
      <div className="flex flex-wrap items-end gap-3">
        {setting.providers.length > 1 && (
          <Field label={t('provider')}>
            <Select
              value={provider}
              onChange={({ target }) => setChange({ ...change, provider: target.value as Provider })}
            >
              {setting.providers.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
        )}
        <div className="min-w-40 flex-1">
          <Field label={t('model')}>
            <Input
              value={model}
              maxLength={200}
              spellCheck={false}
              onChange={({ target }) => setChange({ ...change, model: target.value })}
            />
          </Field>
        </div>
        <Button
          type="submit"
          variant="primary"
          className="max-sm:w-full"
          busy={ask.isPending}
          disabledReason={model.trim() ? undefined : t('needsModel')}
        >
          {t('submit')}
        </Button>
      </div>
      {ask.error && <ErrorState error={ask.error} />}
      {ask.data && <TurnAnswers asked={ask.data} />}
    </form>
  );
}

function AskBody({
  runId,
  stepId,
  asking,
}: {
  runId: string;
  stepId: string;
  asking: ReturnType<typeof useAsking>;
}) {
  const { data, error, refetch } = useQuery({
    queryKey: ['turn setting', runId, stepId],
    queryFn: () => unwrap(getTurnSettingAction(runId, stepId)),
    refetchOnWindowFocus: false,
    retry: false,
  });
  if (data) return <AskForm setting={data} {...asking} />;
  return error ? <ErrorState error={error} onRetry={refetch} /> : <SkeletonRows />;
}

export function AskAgain({ runId, stepId }: { runId: string; stepId: string }) {
  const t = useTranslations('conversation.again');
  const [open, setOpen] = useState(false);
  const asking = useAsking(runId, stepId);
  return (
    <Dialog
      wide
      open={open}
      onOpenChange={setOpen}
      title={t('title')}
      description={t('consequence')}
      trigger={
        <Button size="sm" variant="ghost">
          <RefreshCw aria-hidden />
          {t('action')}
        </Button>
      }
    >
      <AskBody {...{ runId, stepId, asking }} />
    </Dialog>
  );
}
