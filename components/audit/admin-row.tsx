import { useFormatter, useTranslations } from 'next-intl';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/ui/agent-text';
import { Disclosure } from '@/components/ui/disclosure';
import { JsonView } from '@/components/ui/json-view';
import { MarkedText } from '@/components/ui/marked-text';
import { Time } from '@/components/ui/time';
import { writeCursor } from '@/lib/core/cursor';
import { isJsonObject } from '@/lib/core/json';
import { runStream } from '@/lib/domain/run/state';
import type { AdminLine } from '@/lib/views/audit/admin-lines';
import type { AdminEntry } from '@/lib/views/audit/calls';
import { runLink, withSearch } from '@/lib/web/links';
import { useActor } from './actor';

const CHANGES_SHOWN = 5;
/** The log keeps its lines in English. These, which are most of them, are shown in the reader's language. */
const ENTRY_LINE = /^(environment|server|tool|context) (\S+) (added|retired|removed|changed)(: .*)?$/;

type Words = Record<string, string | number | ((text: ReactNode) => ReactNode)>;
/** The kinds are open: a later version's may be in the stream. */
type Sentences = {
  (kind: string): string;
  has(kind: string): boolean;
  rich(kind: string, words: Words): ReactNode;
};

/** Where the words are for a field's values. */
const NAMED_VALUES: Record<string, (value: string) => string> = {
  roles: (role) => `common.roles.${role}`,
  from: (level) => `oversight.autonomy.levels.${level}`,
  to: (level) => `oversight.autonomy.levels.${level}`,
  kind: (alert) => `alerts.kinds.${alert}.label`,
};

function Sentence({ entry: { event_type, actor, payload, names } }: { entry: AdminEntry }) {
  const t = useTranslations('audit.administration');
  const sentences = useTranslations('audit.administration.events') as unknown as Sentences;
  const [actorName, formatter] = [useActor(), useFormatter()];
  const all = useTranslations() as unknown as Sentences;
  function word(field: string, value: unknown) {
    const key = NAMED_VALUES[field]?.(String(value));
    return key && all.has(key) ? all(key) : String(value);
  }
  const fields = Object.entries({ ...payload, ...names }).map(([field, value]) => {
    const text = formatter.list([value].flat().map((one) => word(field, one)));
    return [field, text || 'none'];
  });
  const words: Words = {
    ...(Object.fromEntries(fields) as Words),
    ...(Array.isArray(payload.run_ids) && { count: payload.run_ids.length }),
    actor: actorName(actor),
    time: (value) => <Time value={[value].flat().join('')} />,
    b: (text) => (
      <bdi className="font-medium">
        <MarkedText text={[text].flat().join('')} />
      </bdi>
    ),
  };
  return sentences.has(event_type)
    ? sentences.rich(event_type, words)
    : t.rich('fallback', { ...words, kind: event_type.replaceAll('_', ' ') });
}

function Notes({ entry: { payload } }: { entry: AdminEntry }) {
  const t = useTranslations('audit.administration');
  const actorName = useActor();
  const { reason, changes, review, stand_in } = payload;
  const lines = Array.isArray(changes) ? changes.map(String) : [];
  function inWords(line: string) {
    const [, kind, name = '', verb = '', keys = ''] = ENTRY_LINE.exec(line) ?? [];
    return kind ? t('line', { kind, name, verb }) + keys : line;
  }
  return (
    <div className="text-muted text-xs/5">
      {typeof reason === 'string' && (
        <p>
          {t('reason')} <AgentText text={reason} foldAt={300} />
        </p>
      )}
      {payload.decides === true && <p>{t('decides')}</p>}
      {typeof stand_in === 'string' && <p>{t('standIn', { who: stand_in })}</p>}
      {lines.length > 0 && (
        <p>
          <MarkedText text={lines.slice(0, CHANGES_SHOWN).map(inWords).join(' · ')} />
          {lines.length > CHANGES_SHOWN && ` · ${t('more', { count: lines.length - CHANGES_SHOWN })}`}
        </p>
      )}
      {isJsonObject(review) && (
        <p>{t('review', { by: String(review.by), proposer: actorName(String(review.proposed_by ?? '')) })}</p>
      )}
    </div>
  );
}

function ErasedSteps({ line }: { line: AdminLine }) {
  const t = useTranslations('audit.administration');
  const steps = [...new Set(line.flatMap((entry) => entry.steps ?? []))];
  if (steps.length === 0) return null;
  const runId = String(line[0].payload.stream_id).slice(runStream('').length);
  return (
    <p className="text-muted flex flex-wrap gap-x-2 text-xs/5">
      {t('steps', { count: steps.length })}
      {steps.map((step) => (
        <Link key={step} href={runLink(runId, step)} prefetch={false} className="link">
          {step}
        </Link>
      ))}
    </p>
  );
}

export function AdminRow({ line }: { line: AdminLine }) {
  const t = useTranslations('audit.administration');
  const [entry] = line;
  const { seq } = entry;
  const events = line.map(({ event_type, actor, payload, hash }) => ({ event_type, actor, payload, hash }));
  return (
    <li className="grid gap-x-4 border-b px-4 py-2.5 md:grid-cols-[7rem_minmax(0,1fr)] md:px-6">
      <Time value={entry.at} className="text-muted text-xs/5" />
      <div className="min-w-0 wrap-anywhere">
        <p>
          <Sentence entry={entry} />
        </p>
        <ErasedSteps line={line} />
        <Notes entry={entry} />
        {entry.earlier_notices && (
          <Link
            href={withSearch('/audit/administration', { all_notices: 'true', cursor: writeCursor(seq + 1) })}
            prefetch={false}
            className="link text-xs"
          >
            {t('earlierNotices', { count: entry.earlier_notices })}
          </Link>
        )}
        <Disclosure
          summary={
            line.length > 1 ? t('eventRange', { from: seq - line.length + 1, to: seq }) : t('event', { seq })
          }
          className="text-xs"
        >
          <JsonView value={(events.length === 1 && events[0]) || events} />
        </Disclosure>
      </div>
    </li>
  );
}
