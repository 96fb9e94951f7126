import { useTranslations } from 'next-intl';
import { DiffView } from '@/components/review/card/diff-view';
import { FetchedOriginal } from '@/components/runs/timeline/original';
import { Part, Parts } from '@/components/runs/timeline/part';
import { AgentText } from '@/components/ui/agent-text';
import { Disclosure } from '@/components/ui/disclosure';
import { JsonView } from '@/components/ui/json-view';
import { Notice } from '@/components/ui/notice';
import type { JsonObject } from '@/lib/core/json';
import { lineDiff } from '@/lib/views/review/line-diff';
import { asLines } from '@/lib/views/runs/comparison';
import type { TurnEntry } from '@/lib/views/runs/conversation/entries';
import type { Said } from '@/lib/views/runs/conversation/prompt';
import type { Setting } from '@/lib/views/runs/conversation/threads';
import { AskAgain } from './ask-again';
import { Line } from './line';
import { SaidPart } from './said';
import { TurnFigures } from './turn-figures';

/** A first request may bring a long history, or a client's own notes. What the user typed stands at its end. */
const LATEST_HEARD = 3;

function SettingBody({ before, now }: Setting<string | JsonObject>) {
  if (before !== undefined) return <DiffView diff={lineDiff(asLines(before), asLines(now))} />;
  return typeof now === 'string' ? (
    <AgentText text={now} foldAt={20_000} foldLines={400} />
  ) : (
    <JsonView value={now} />
  );
}

function SetUp({ system, tools }: TurnEntry) {
  const t = useTranslations('conversation');
  const shown = (setting: Setting<string | JsonObject> | undefined, first: string, changed: string) =>
    setting && (
      <Disclosure
        summary={
          setting.before === undefined ? first : <span className="text-warn font-medium">{changed}</span>
        }
      >
        <SettingBody {...setting} />
      </Disclosure>
    );
  return (
    <Line who={t('roles.setup')}>
      {shown(system, t('system'), t('systemChanged'))}
      {shown(tools, t('tools', { count: Object.keys(tools?.now ?? {}).length }), t('toolsChanged'))}
    </Line>
  );
}

function Heard({ heard }: { heard: Said[] }) {
  const t = useTranslations('conversation.roles');
  return heard.map((part, at) => (
    <Line key={at} who={t(part.role)}>
      <div
        className={
          part.role === 'user' ? 'bg-accent-soft -my-1 w-fit max-w-full rounded-md px-3 py-1' : undefined
        }
      >
        <SaidPart part={part} />
      </div>
    </Line>
  ));
}

function Raw({ runId, turn }: { runId: string; turn: TurnEntry }) {
  const t = useTranslations('timeline.records');
  const sides = [
    [t('input'), turn.input_digest],
    [t('output'), turn.output_digest],
  ] as const;
  return (
    <Parts>
      {sides.map(
        ([what, digest]) =>
          digest && (
            <Part key={what} label={what}>
              <FetchedOriginal {...{ runId, digest, what }} />
            </Part>
          ),
      )}
    </Parts>
  );
}

export function Turn({ runId, turn, mayAskAgain }: { runId: string; turn: TurnEntry; mayAskAgain: boolean }) {
  const t = useTranslations('conversation');
  const { heard, parts, unread, error } = turn;
  const earlier = heard.length > LATEST_HEARD + 1 ? heard.slice(0, -LATEST_HEARD) : [];
  const figures = (
    <span className="flex min-w-0 flex-wrap gap-x-3 text-xs/6">
      <TurnFigures turn={turn} />
      <span>{t('raw')}</span>
    </span>
  );
  return (
    <>
      {(turn.system ?? turn.tools) && <SetUp {...turn} />}
      {earlier.length > 0 && (
        <Disclosure summary={t('earlier', { count: earlier.length })} className="@2xl:pl-22">
          <div className="flex flex-col gap-3">
            <Heard heard={earlier} />
          </div>
        </Disclosure>
      )}
      <Heard heard={heard.slice(earlier.length)} />
      {unread?.input !== undefined && (
        <Line who={t('roles.request')}>
          <JsonView value={unread.input} />
        </Line>
      )}
      <Line who={t('roles.model')}>
        {parts.map((part, at) => (
          <SaidPart key={at} part={part} />
        ))}
        {unread?.output !== undefined && <JsonView value={unread.output} />}
        {(turn.failed ?? error) && (
          <Notice tone="danger">
            {t('failed')} {error && <AgentText text={error} />}
          </Notice>
        )}
        <div className="-mt-0.5 flex items-start gap-2">
          <Disclosure summary={figures} className="min-w-0 flex-1">
            <Raw runId={runId} turn={turn} />
          </Disclosure>
          {mayAskAgain && !turn.partial && turn.input_digest && unread?.input === undefined && (
            <AskAgain runId={runId} stepId={turn.step_id} />
          )}
        </div>
      </Line>
    </>
  );
}
