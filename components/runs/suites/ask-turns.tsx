'use client';

import { useTranslations } from 'next-intl';
import { type FormEvent, useEffect, useRef, useState } from 'react';
import { askCaseTurnAction } from '@/app/(console)/suites/actions';
import { TurnAnswers } from '@/components/runs/conversation/turn-answers';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Disclosure } from '@/components/ui/disclosure';
import { ErrorState } from '@/components/ui/error-state';
import { Field } from '@/components/ui/field';
import { Input, Textarea } from '@/components/ui/input';
import { useSend } from '@/components/ui/use-send';
import { isGateError } from '@/lib/core/errors';
import type { AskedTurn, SuiteTurn } from '@/lib/services/runs/suites/ask-turns';
import { unwrap } from '@/lib/web/client';

const TONES = { right: 'ok', other: 'warn', wrong: 'danger' } as const;
const RANKS = { wrong: 0, other: 1, right: 2 };

interface Row {
  turn: SuiteTurn;
  asked?: AskedTurn;
  error?: unknown;
}

const gainOf = ({ asked }: Row) =>
  asked?.now ? RANKS[asked.now.standing] - RANKS[asked.before.standing] : 0;

function TurnRow({ turn, asked, error }: Row) {
  const t = useTranslations('suites');
  const { before, now } = asked ?? {};
  const summary = (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-left">
      <span className="text-ink font-medium">{t('ask.turn', { name: turn.name, number: turn.number })}</span>
      <Badge tone={now ? TONES[now.standing] : 'neutral'}>
        {t(`ask.now.${now?.standing ?? 'unanswered'}`)}
      </Badge>
      {now?.fault && t(`brief.${now.fault}`)}
      {before && now && before.standing !== now.standing && t(`ask.before.${before.standing}`)}
    </span>
  );
  return (
    <li className="flex flex-col gap-2 px-3 py-2">
      {asked ? (
        <Disclosure summary={summary}>
          <TurnAnswers asked={asked} />
        </Disclosure>
      ) : (
        summary
      )}
      {Boolean(error) && <ErrorState error={error} />}
    </li>
  );
}

/** One turn at a time, so that stopping, or leaving the page, spends no more. */
export function AskTurns({ suite, turns }: { suite: string; turns: SuiteTurn[] }) {
  const t = useTranslations('suites.ask');
  const deciding = turns.filter(({ decides }) => decides);
  const [onlyDeciding, setOnlyDeciding] = useState(deciding.length > 0);
  const [rows, setRows] = useState<Row[]>([]);
  const stop = useRef<AbortController>(null);
  useEffect(() => () => stop.current?.abort(), []);
  const chosen = onlyDeciding ? deciding : turns;

  const run = useSend({
    async mutationFn({ list, change }: { list: SuiteTurn[]; change: object }) {
      const { signal } = (stop.current = new AbortController());
      setRows([]);
      for (const turn of list) {
        const row: Row = await unwrap(askCaseTurnAction(suite, turn.name, turn.step_id, change)).then(
          (asked) => ({ turn, asked }),
          (error: unknown) => ({ turn, error }),
        );
        setRows((earlier) => [...earlier, row]);
        // Only these are about one turn. Any other refusal would come for the rest too.
        const goesOn =
          !row.error || (isGateError(row.error) && ['wrong_state', 'erased'].includes(row.error.code));
        if (signal.aborted || !goesOn) break;
      }
    },
  });
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const text = (name: string) => String(form.get(name)).trim() || undefined;
    const change = {
      [form.has('replaces') ? 'system' : 'add_to_system']: text('prompt'),
      model: text('model'),
    };
    run.mutate({ list: chosen, change });
  }

  return (
    <>
      <form onSubmit={submit} className="flex flex-col gap-4">
        <p className="text-muted">{t('intro')}</p>
        <div className="flex flex-col gap-1">
          <Field label={t('prompt')}>
            <Textarea name="prompt" rows={4} />
          </Field>
          <Checkbox name="replaces" label={t('replaces')} />
        </div>
        <Field label={t('model')} hint={t('modelHint')}>
          <Input name="model" maxLength={200} spellCheck={false} />
        </Field>
        {deciding.length > 0 && (
          <Checkbox
            label={t('deciding')}
            checked={onlyDeciding}
            onChange={({ target }) => setOnlyDeciding(target.checked)}
          />
        )}
        <div className="flex gap-2">
          <Button type="submit" variant="primary" busy={run.isPending}>
            {t('submit', { count: chosen.length })}
          </Button>
          {run.isPending && <Button onClick={() => stop.current?.abort()}>{t('stop')}</Button>}
        </div>
      </form>
      <p role="status" className="font-medium empty:hidden">
        {run.variables &&
          t('progress', {
            done: rows.length,
            total: run.variables.list.length,
            better: rows.filter((row) => gainOf(row) > 0).length,
            worse: rows.filter((row) => gainOf(row) < 0).length,
          })}
      </p>
      <ol aria-label={t('turns')} className="divide-y rounded-md border empty:hidden">
        {rows.map((row) => (
          <TurnRow key={`${row.turn.name} ${row.turn.step_id}`} {...row} />
        ))}
      </ol>
    </>
  );
}
