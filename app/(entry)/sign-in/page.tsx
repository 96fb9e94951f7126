import { getTranslations } from 'next-intl/server';
import { redirect } from 'next/navigation';
import { SignInForm } from '@/components/entry/sign-in-form';
import { localLink } from '@/lib/web/links';
import type { SearchParams } from '@/lib/web/page';
import { currentPerson } from '@/lib/web/session';

export async function generateMetadata() {
  return { title: (await getTranslations('auth'))('signIn') };
}

export default async function SignInPage({ searchParams }: { searchParams: SearchParams }) {
  const next = localLink((await searchParams).next);
  if (await currentPerson()) redirect(next);
  return <SignInForm next={next} />;
}
