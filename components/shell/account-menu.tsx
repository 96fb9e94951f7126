'use client';

import { Check, ChevronsUpDown, LogOut } from 'lucide-react';
import { signOut } from 'next-auth/react';
import { useLocale, useTranslations } from 'next-intl';
import Link from 'next/link';
import { DropdownMenu as Menu } from 'radix-ui';
import { unsubscribe } from '@/components/people/push/subscription';
import { useSend } from '@/components/ui/use-send';
import type { Role } from '@/lib/core/vocabulary';
import { LANGUAGE_NAMES, LOCALES, THEMES, type Theme } from '@/lib/web/preferences';
import { usePreference } from './use-preference';
import { useTenantSwitch } from './use-tenant-switch';

const ITEM =
  'flex h-8 cursor-pointer items-center justify-between gap-2 rounded px-2 outline-none data-highlighted:bg-sunken max-md:h-10';

interface ChoiceProps {
  label: string;
  value: string;
  onChoose(value: string): void;
  options: [value: string, label: string][];
}

function Choice({ label, value, options, onChoose }: ChoiceProps) {
  return (
    <Menu.RadioGroup aria-label={label} value={value} onValueChange={onChoose} className="border-b p-1">
      <Menu.Label className="text-muted px-2 py-1 text-xs">{label}</Menu.Label>
      {options.map(([option, text]) => (
        <Menu.RadioItem key={option} value={option} className={ITEM}>
          {text}
          <Menu.ItemIndicator>
            <Check aria-hidden className="size-3.5" />
          </Menu.ItemIndicator>
        </Menu.RadioItem>
      ))}
    </Menu.RadioGroup>
  );
}

interface AccountMenuProps {
  email: string;
  roles: Role[];
  tenant: string;
  tenants: string[];
  theme: Theme;
}

export function AccountMenu({ email, roles, tenant, tenants, theme }: AccountMenuProps) {
  const t = useTranslations('shell');
  const roleName = useTranslations('common.roles');
  const roleNames = roles.map((role) => roleName(role)).join(' · ');
  const [chooseLocale, chooseTheme] = [usePreference('locale'), usePreference('theme')];
  const move = useTenantSwitch();
  const leave = useSend({
    mutationFn: () => unsubscribe().then(() => signOut({ redirect: false })),
    onSuccess: () => location.assign('/sign-in'),
  });
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger
        aria-label={t('account', { email })}
        className="hover:bg-sunken flex shrink-0 items-center gap-2 rounded-md p-1.5 text-left max-md:order-2"
      >
        <span className="bg-line grid size-7 shrink-0 place-items-center rounded-full text-xs font-semibold uppercase">
          {email[0]}
        </span>
        <span className="min-w-0 flex-1 max-md:hidden">
          <span className="block truncate text-xs font-medium">{email}</span>
          <span className="text-muted block truncate text-xs">{roleNames}</span>
        </span>
        <ChevronsUpDown aria-hidden className="text-muted size-3.5 shrink-0 max-md:hidden" />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content
          sideOffset={4}
          collisionPadding={8}
          className="bg-surface z-40 w-64 rounded-lg border shadow-lg outline-none"
        >
          <Menu.Label className="border-b px-3 py-2.5 wrap-anywhere">
            <p className="font-medium">{email}</p>
            <p className="text-muted text-xs">{roleNames}</p>
            <p className="text-muted text-xs">{t('tenant', { tenant })}</p>
          </Menu.Label>
          {tenants.length > 1 && (
            <Choice
              label={t('tenants')}
              value={tenant}
              onChoose={move.mutate}
              options={tenants.map((name) => [name, name])}
            />
          )}
          <Choice
            onChoose={chooseLocale}
            label={t('language')}
            value={useLocale()}
            options={LOCALES.map((locale) => [locale, LANGUAGE_NAMES[locale]])}
          />
          <Choice
            onChoose={chooseTheme}
            label={t('theme')}
            value={theme}
            options={THEMES.map((option) => [option, t(`themes.${option}`)])}
          />
          <Menu.Group className="p-1">
            <Menu.Item asChild className={ITEM}>
              <Link href="/account" prefetch={false}>
                {t('sections.account')}
              </Link>
            </Menu.Item>
            <Menu.Item
              className={ITEM}
              onSelect={(event) => {
                event.preventDefault();
                leave.mutate();
              }}
            >
              {t('signOut')}
              <LogOut aria-hidden className="text-muted size-3.5" />
            </Menu.Item>
            {leave.isError && (
              <Menu.Label role="alert" className="text-danger px-2 pb-1 text-xs">
                {t('signOutFailed')}
              </Menu.Label>
            )}
          </Menu.Group>
        </Menu.Content>
      </Menu.Portal>
      {move.isError && (
        <p role="alert" className="text-danger text-xs">
          {t('switchFailed')}
        </p>
      )}
    </Menu.Root>
  );
}
