'use client';

import { Fingerprint } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { beginPasskeySignInAction } from '@/app/(entry)/sign-in/actions';
import { enter } from '@/components/people/entry/enter';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { useSend } from '@/components/ui/use-send';
import type { RelyingParty } from '@/lib/domain/passkeys/relying-party';
import { unwrap } from '@/lib/web/client';
import { sign } from './authenticator';
import { usePartyHindrance } from './hindrance';

export function PasskeySignIn({ party, next }: { party: RelyingParty; next: string }) {
  const [t, auth] = [useTranslations('passkeys'), useTranslations('auth')];
  const hindrance = usePartyHindrance(party);
  const attempt = useSend({
    async mutationFn() {
      const challenge = await unwrap(beginPasskeySignInAction());
      return enter(await sign(challenge, { party, credential_ids: [] }), next);
    },
  });
  const refusal = attempt.data;
  return (
    <div className="mt-4 flex flex-col gap-3 border-t pt-4">
      {attempt.error && <ErrorState error={attempt.error} />}
      {refusal && (
        <Notice tone="danger" role="alert">
          {refusal === 'refused' ? t('notKnown') : auth(refusal)}
        </Notice>
      )}
      <Button
        disabledReason={hindrance?.text}
        busy={attempt.isPending || (attempt.isSuccess && !refusal)}
        onClick={() => attempt.mutate()}
      >
        <Fingerprint aria-hidden />
        {t('signIn')}
      </Button>
    </div>
  );
}
