import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useSyncExternalStore } from 'react';
import type { RelyingParty, Signing } from '@/lib/domain/passkeys/relying-party';

export interface Hindrance {
  text: string;
  remedy?: { label: string; href: string };
}

const never = () => () => undefined;

/** Why no passkey can be used on this page, if none can. */
export function usePartyHindrance(party: RelyingParty | undefined): Hindrance | undefined {
  const t = useTranslations('passkeys.cannot');
  const href = useSyncExternalStore(
    never,
    () => location.href,
    () => undefined,
  );
  if (!party) return { text: t('address') };
  if (!href) return undefined;
  const { origin, pathname, search } = new URL(href);
  if (origin !== party.origin) {
    const remedy = { label: t('openThere'), href: party.origin + pathname + search };
    return { text: t('elsewhere', { origin: party.origin }), remedy };
  }
  return 'PublicKeyCredential' in window ? undefined : { text: t('browser') };
}

/** Why the reader cannot sign, if they have to and cannot. */
export function useSigningHindrance(signing: Signing | undefined): Hindrance | undefined {
  const t = useTranslations('passkeys.cannot');
  const ofParty = usePartyHindrance(signing?.party);
  if (!signing) return undefined;
  if (!signing.party || signing.credential_ids.length > 0) return ofParty;
  return { text: t('none'), remedy: { label: t('yourPasskeys'), href: '/account' } };
}

export function HindranceNote({ hindrance }: { hindrance: Hindrance | undefined }) {
  if (!hindrance) return null;
  const { text, remedy } = hindrance;
  return (
    <p className="text-muted wrap-anywhere">
      {text}{' '}
      {remedy && (
        <Link href={remedy.href} prefetch={false} className="link">
          {remedy.label}
        </Link>
      )}
    </p>
  );
}
