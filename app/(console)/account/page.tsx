import { getTranslations } from 'next-intl/server';
import { HoldingText } from '@/components/people/holding';
import { PasswordForm } from '@/components/people/password-form';
import { PageBody, PageHead, Part } from '@/components/registry/page-head';
import { PASSWORD_CHARS } from '@/lib/auth/passwords';
import { requirePerson } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('shell'))('yourAccount') };
}

export default async function AccountPage() {
  const person = await requirePerson();
  const [t, shell] = [await getTranslations('auth.account'), await getTranslations('shell')];
  return (
    <>
      <PageHead title={shell('yourAccount')} />
      <PageBody>
        <Part title={person.email}>
          <p className="text-muted">
            <HoldingText held={person} />
          </p>
        </Part>
        <Part title={t('title')}>
          <PasswordForm email={person.email} tenant={person.tenantId} least={PASSWORD_CHARS.min} />
        </Part>
      </PageBody>
    </>
  );
}
