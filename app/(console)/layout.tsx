import { getTranslations } from 'next-intl/server';
import type { ReactNode } from 'react';
import { StopAtHand } from '@/components/operations/stops/set-stop';
import { StopBanner } from '@/components/operations/stops/stop-banner';
import { AccountMenu } from '@/components/shell/account-menu';
import { Brand } from '@/components/shell/brand';
import { Navigation } from '@/components/shell/navigation';
import { NextStepBar } from '@/components/shell/next-step';
import { Palette } from '@/components/shell/palette';
import { SectionBar } from '@/components/shell/section-bar';
import { can } from '@/lib/domain/permissions';
import { getNextStep } from '@/lib/services/config/next-step';
import { tenantsOf } from '@/lib/services/people/sessions';
import { countNeeds } from '@/lib/services/review/needs';
import { getGate } from '@/lib/web/gate';
import { sectionsOf } from '@/lib/web/navigation';
import { requirePerson } from '@/lib/web/page';
import { readTheme } from '@/lib/web/read-preferences';
import { sessionSecret } from '@/lib/web/session';

/** `main` is as tall as the rest of the window and scrolls by itself, so a page may fill it with `h-full`. */
export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  const person = await requirePerson();
  const t = await getTranslations('shell');
  const pending = can(person, 'read_approvals') ? await countNeeds(getGate(), person) : 0;
  const nextStep = can(person, 'configure') && (await getNextStep(getGate(), person));
  const sections = sectionsOf(person);
  return (
    <div className="flex h-dvh flex-col md:flex-row print:block print:h-auto">
      <a
        href="#main"
        className="bg-surface fixed -top-20 left-2 z-50 rounded-md border px-3 py-2 font-medium focus:top-2 print:hidden"
      >
        {t('skip')}
      </a>
      <header className="bg-canvas flex h-12 shrink-0 items-center gap-1 border-b pr-1.5 pl-3 md:h-auto md:w-52 md:flex-col md:items-stretch md:gap-3 md:border-r md:border-b-0 md:p-2 print:hidden">
        <Brand tenant={person.tenantId} />
        {sections.length > 0 && (
          <div className="flex flex-col max-md:order-1">
            <Palette sections={sections} />
          </div>
        )}
        <Navigation sections={sections} pending={pending} />
        {can(person, 'stop') && <StopAtHand />}
        <AccountMenu
          email={person.email}
          roles={person.roles}
          tenant={person.tenantId}
          tenants={await tenantsOf(getGate(), await sessionSecret())}
          theme={await readTheme()}
        />
      </header>
      <div className="flex min-h-0 min-w-0 flex-1 flex-col print:block">
        <StopBanner />
        {nextStep && <NextStepBar initial={nextStep} />}
        <SectionBar sections={sections} />
        <main
          id="main"
          tabIndex={-1}
          className="relative min-h-0 min-w-0 flex-1 overflow-y-auto outline-none print:overflow-visible"
        >
          {children}
        </main>
      </div>
    </div>
  );
}
