'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { Dialog } from 'radix-ui';
import { type ReactNode, useEffect, useState } from 'react';
import { ErrorState } from '@/components/ui/error-state';
import { AgentLine } from '@/components/ui/marked-text';
import { StatusBadge } from '@/components/ui/status-badge';
import { LIMITS } from '@/lib/core/limits';
import { type Found, FOUND_KINDS } from '@/lib/views/runs/found';
import { getJson } from '@/lib/web/client';
import { approvalLink, runLink } from '@/lib/web/links';
import type { Section } from '@/lib/web/navigation';
import { ENTRY_ICONS, SIDEBAR_LINE } from './entry-link';

const PAUSE_MS = 150;
const ITEM =
  'flex h-9 cursor-pointer items-center gap-2 rounded-md px-2 data-[selected=true]:bg-sunken max-md:h-11';

const LINKS: Record<Found['kind'], (found: Found) => string> = {
  request: ({ id }) => approvalLink(id),
  tool: ({ id }) => `/tools/${encodeURIComponent(id)}`,
  run: ({ id }) => runLink(id),
  call: ({ id, step_id }) => runLink(id, step_id),
};

function Group({ heading, children }: { heading: string; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <Command.Group heading={<p className="text-muted px-2 pt-2 pb-1 text-xs">{heading}</p>}>
      {children}
    </Command.Group>
  );
}

function Finder({ sections, onChoose }: { sections: Section[]; onChoose(href: string): void }) {
  const t = useTranslations('shell');
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState('');
  const q = typed.trim();
  const { data, error, isFetching, isPlaceholderData } = useQuery({
    queryKey: ['find', q],
    async queryFn({ signal }) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      return getJson<Found[]>('find', { q }, signal);
    },
    enabled: q !== '',
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const found = (q && data) || [];
  const pages = sections.filter(({ entry, name }) =>
    [t(`entries.${entry}`), t(`sections.${name}`), name].join(' ').toLowerCase().includes(q.toLowerCase()),
  );
  const valueOf = (each: Found) => `${each.kind} ${LINKS[each.kind](each)}`;
  // What was found for earlier letters stays in view, but Enter must not open it.
  const values = [...pages.map(({ name }) => name), ...(isPlaceholderData ? [] : found.map(valueOf))];
  return (
    <Command
      label={t('find.label')}
      shouldFilter={false}
      loop
      value={values.includes(chosen) ? chosen : (values[0] ?? '')}
      onValueChange={setChosen}
    >
      <div className="flex items-center gap-2 border-b px-3">
        <Search aria-hidden className="text-muted size-4 shrink-0" />
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          maxLength={LIMITS.searchChars}
          placeholder={t('find.placeholder')}
          className="placeholder:text-muted h-12 min-w-0 flex-1 text-base outline-none! max-md:text-[1rem]"
        />
      </div>
      <Command.List label={t('find.results')} className="max-h-[60dvh] overflow-y-auto p-1.5">
        <Group heading={t('find.page')}>
          {pages.map(({ entry, name, paths }) => {
            const Icon = ENTRY_ICONS[entry];
            return (
              <Command.Item key={name} value={name} onSelect={() => onChoose(paths[0])} className={ITEM}>
                <Icon aria-hidden className="text-muted size-4 shrink-0" />
                {t(`sections.${name}`)}
                <span className="text-muted ml-auto text-xs">{t(`entries.${entry}`)}</span>
              </Command.Item>
            );
          })}
        </Group>
        {FOUND_KINDS.map((kind) => (
          <Group key={kind} heading={t(`find.${kind}`)}>
            {found
              .filter((each) => each.kind === kind)
              .map((each) => (
                <Command.Item
                  key={valueOf(each)}
                  value={valueOf(each)}
                  disabled={isPlaceholderData}
                  onSelect={() => onChoose(LINKS[kind](each))}
                  className={ITEM}
                >
                  <AgentLine text={each.title} className="max-w-[60%] shrink-0 font-medium" />
                  <AgentLine text={each.line ?? ''} className="text-muted min-w-0 flex-1" />
                  {each.status && <StatusBadge status={each.status} />}
                </Command.Item>
              ))}
          </Group>
        ))}
      </Command.List>
      {error && <ErrorState error={error} className="m-2" />}
      <p role="status" className="text-muted px-4 pb-4 empty:hidden">
        {pages.length + found.length === 0 && !error && t(isFetching ? 'find.looking' : 'find.nothing')}
      </p>
    </Command>
  );
}

export function Palette({ sections }: { sections: Section[] }) {
  const t = useTranslations('shell.find');
  const router = useRouter();
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function toggle(event: KeyboardEvent) {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen((was) => !was);
    }
    addEventListener('keydown', toggle);
    return () => removeEventListener('keydown', toggle);
  }, []);
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger
        aria-keyshortcuts="Control+K Meta+K"
        className={`${SIDEBAR_LINE} text-muted hover:text-ink md:bg-surface md:border`}
      >
        <Search aria-hidden className="size-4 shrink-0" />
        <span className="max-md:sr-only">{t('open')}</span>
        <kbd aria-hidden className="ml-auto font-sans text-xs font-normal max-md:hidden">
          Ctrl/⌘ K
        </kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="bg-scrim fixed inset-0 z-40" />
        <Dialog.Content
          aria-describedby={undefined}
          className="bg-surface fixed inset-x-2 top-2 z-40 mx-auto max-w-2xl rounded-xl border shadow-xl outline-none md:top-[12vh]"
        >
          <Dialog.Title className="sr-only">{t('label')}</Dialog.Title>
          <Finder
            sections={sections}
            onChoose={(href) => {
              setOpen(false);
              router.push(href);
            }}
          />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
