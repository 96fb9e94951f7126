import { getTranslations } from 'next-intl/server';
import { redirect } from 'next/navigation';
import { SignInForm } from '@/components/people/entry/sign-in-form';
import { SsoButton } from '@/components/people/entry/sso-button';
import { PasskeySignIn } from '@/components/people/passkeys/sign-in-button';
import { relyingParty } from '@/lib/domain/passkeys/relying-party';
import { getGate } from '@/lib/web/gate';
import { localLink } from '@/lib/web/links';
import { searchOf, type SearchParams } from '@/lib/web/page';
import { currentPerson } from '@/lib/web/session';

export async function generateMetadata() {
  return { title: (await getTranslations('auth'))('signIn') };
}

export default async function SignInPage({ searchParams }: { searchParams: SearchParams }) {
  const search = await searchOf(searchParams, 'next', 'error');
  const next = localLink(search.next);
  if (await currentPerson()) redirect(next);
  const party = relyingParty(getGate().publicUrl);
  return (
    <>
      <SignInForm next={next} />
      {party && <PasskeySignIn party={party} next={next} />}
      {getGate().sso && <SsoButton next={next} error={search.error} />}
    </>
  );
}
