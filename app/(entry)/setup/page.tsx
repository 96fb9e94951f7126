import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import { SetupForm } from '@/components/entry/setup-form';
import { buttonStyle } from '@/components/ui/button-style';
import { PASSWORD_CHARS } from '@/lib/auth/passwords';
import { inspectSetup } from '@/lib/services/setup/inspect';
import { getGate } from '@/lib/web/gate';
import type { SearchParams } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('auth'))('setup.title') };
}

export default async function SetupPage({ searchParams }: { searchParams: SearchParams }) {
  const token = String((await searchParams).token ?? '');
  const setup = await inspectSetup(getGate(), token);
  if (setup) return <SetupForm token={token} tenants={setup.tenants} passwordChars={PASSWORD_CHARS} />;
  const t = await getTranslations('auth');
  return (
    <div className="flex flex-col gap-3">
      <h1 className="text-base font-semibold">{t('setup.spentTitle')}</h1>
      <p className="text-muted">{t('setup.spentBody')}</p>
      <Link href="/sign-in" className={buttonStyle()}>
        {t('signIn')}
      </Link>
    </div>
  );
}
