import { getTranslations } from 'next-intl/server';
import Link from 'next/link';
import { redirect } from 'next/navigation';
import { buttonStyle } from '@/components/ui/button-style';
import { ServerWords } from '@/components/ui/server-words';
import { can } from '@/lib/domain/permissions';
import { finishServerSignIn } from '@/lib/services/config/connections/sign-in';
import { act } from '@/lib/web/act';
import { queryOf, requirePerson, type SearchParams } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('oauth.servers'))('failed') };
}

/** An authorisation server sends the browser here. The page is seen only if the sign-in fails. */
export default async function CallbackPage({ searchParams }: { searchParams: SearchParams }) {
  const isAdmin = can(await requirePerson(), 'configure');
  const query = await queryOf(searchParams);
  const result = await act((gate, person) => finishServerSignIn(gate, person, query));
  if (result.ok) redirect(result.value.path);
  const t = await getTranslations('oauth.servers');
  return (
    <div className="flex flex-col gap-3">
      <h1 className="text-base font-semibold">{t('failed')}</h1>
      <p className="text-muted">
        <ServerWords message={result.message} />
      </p>
      <Link href={isAdmin ? '/servers' : '/account'} className={buttonStyle()}>
        {t('back')}
      </Link>
    </div>
  );
}
