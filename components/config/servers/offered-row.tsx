'use client';

import { useTranslations } from 'next-intl';
import { useChoiceWords } from '@/components/config/editor/use-choice-words';
import Link from 'next/link';
import { entryLink } from '@/components/config/links';
import { AgentText } from '@/components/ui/agent-text';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Disclosure } from '@/components/ui/disclosure';
import { Field } from '@/components/ui/field';
import { Input, Select } from '@/components/ui/input';
import { JsonView } from '@/components/ui/json-view';
import { Notice } from '@/components/ui/notice';
import { RiskBadge } from '@/components/ui/risk-badge';
import { RowTitle } from '@/components/ui/rows';
import type { Json } from '@/lib/core/json';
import { RISK_LEVELS, TOOL_ACTIONS } from '@/lib/core/vocabulary';
import type { OfferedTool } from '@/lib/services/config/servers/list-server-tools';

/** What an admin has said of a tool that they mean to register. What they leave empty takes the strictest default. */
export type Labels = Partial<Record<'as' | 'action' | 'risk_level' | 'reversible', string>>;

const CHOICES = { action: TOOL_ACTIONS, risk_level: RISK_LEVELS, reversible: ['full', 'partial', 'none'] };

export const canRegister = ({ registered, set_aside }: OfferedTool) => registered.length === 0 && !set_aside;

function LabelFields({
  tool,
  labels,
  onChange,
}: {
  tool: OfferedTool;
  labels: Labels;
  onChange(labels: Labels): void;
}) {
  const t = useTranslations('servers.offered');
  const choiceWords = useChoiceWords();
  const set =
    (key: keyof Labels) =>
    ({ target }: { target: { value: string } }) =>
      onChange({ ...labels, [key]: target.value || undefined });
  return (
    <div className="grid basis-full grid-cols-2 gap-3 md:grid-cols-4">
      <Field label={t('as')}>
        <Input placeholder={tool.name} value={labels.as ?? ''} onChange={set('as')} />
      </Field>
      {(['action', 'risk_level', 'reversible'] as const).map((key) => (
        <Field key={key} label={t(key)}>
          <Select value={labels[key] ?? ''} onChange={set(key)}>
            <option value="">{t('strictest')}</option>
            {CHOICES[key].map((option) => (
              <option key={option} value={option}>
                {choiceWords(option, CHOICES[key])}
              </option>
            ))}
          </Select>
        </Field>
      ))}
    </div>
  );
}

interface OfferedRowProps {
  tool: OfferedTool;
  /** Set while the tool is ticked. */
  labels?: Labels;
  onChange(labels?: Labels): void;
}

export function OfferedRow({ tool, labels, onChange }: OfferedRowProps) {
  const t = useTranslations('servers.offered');
  const { name, definition, suggested, look_alikes, registered, set_aside } = tool;
  return (
    <li>
      {canRegister(tool) && (
        <input
          type="checkbox"
          aria-label={t('choose', { name })}
          className="mt-1 size-4 self-start"
          checked={Boolean(labels)}
          onChange={({ target }) => onChange(target.checked ? {} : undefined)}
        />
      )}
      <RowTitle title={<AgentText text={name} />}>
        {definition.description && <AgentText text={definition.description} foldAt={240} />}
        <Disclosure summary={t('definition')} className="text-xs">
          <JsonView value={definition as unknown as Json} />
        </Disclosure>
      </RowTitle>
      {registered.map((each) => (
        <span key={each.tool} className="flex flex-wrap items-center gap-2">
          <Link href={entryLink('tool', each.tool)} prefetch={false} className="link wrap-anywhere">
            {each.tool}
          </Link>
          {each.held && <Badge tone="high">{t('held')}</Badge>}
          <RiskBadge risk={each.risk_level} />
        </span>
      ))}
      {canRegister(tool) && suggested && (
        <Button size="sm" title={t('suggestionMeans')} onClick={() => onChange({ ...labels, ...suggested })}>
          {t('suggestion', { ...suggested })}
        </Button>
      )}
      {set_aside && (
        <Notice tone="warn" className="basis-full">
          {t('setAside')} <AgentText mono text={set_aside} />
        </Notice>
      )}
      {look_alikes.map((found, at) => (
        <Notice key={at} tone="warn" className="basis-full">
          {t(`alike.${found.kind}`)}{' '}
          {'other' in found && (
            <AgentText mono text={[found.server, found.other].filter(Boolean).join(' / ')} />
          )}
        </Notice>
      ))}
      {labels && <LabelFields tool={tool} labels={labels} onChange={onChange} />}
    </li>
  );
}
