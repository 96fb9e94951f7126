'use client';

import { useTranslations } from 'next-intl';
import { useState } from 'react';
import { addPasskeyAction, beginPasskeyAction } from '@/app/(console)/(people)/account/passkey-actions';
import { ActionDialog } from '@/components/ui/action-dialog';
import { CopyButton } from '@/components/ui/copy-button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { isGateError } from '@/lib/core/errors';
import type { RelyingParty } from '@/lib/domain/passkeys/relying-party';
import type { Result } from '@/lib/web/result';
import { create } from './authenticator';
import { HindranceNote, usePartyHindrance } from './hindrance';

export function AddPasskey({ party, isFull }: { party?: RelyingParty; isFull: boolean }) {
  const t = useTranslations('passkeys');
  const hindrance = usePartyHindrance(party);
  // Kept from the gate's own answer, since whatever is read from the database later could have been swapped.
  const [changeId, setChangeId] = useState<string>();

  async function add(form: FormData): Promise<Result<object>> {
    const options = await beginPasskeyAction();
    if (!options.ok) return options;
    try {
      for (const [field, value] of Object.entries(await create(options.value))) form.set(field, value);
    } catch (error) {
      if (!isGateError(error)) throw error;
      return { ok: false, code: error.code, message: error.message, details: error.details };
    }
    const added = await addPasskeyAction(form);
    if (added.ok) setChangeId(added.value.change_id);
    return added;
  }
  return (
    <>
      {changeId && (
        <Notice role="status">
          {t('passOn')}
          <span className="flex items-center gap-1">
            <code className="text-xs">{changeId}</code>
            <CopyButton value={changeId} what={t('changeId')} />
          </span>
        </Notice>
      )}
      <HindranceNote hindrance={hindrance} />
      <div>
        <ActionDialog
          label={t('add')}
          submit={t('continue')}
          disabledReason={hindrance?.text ?? (isFull ? t('cannot.full') : undefined)}
          action={add}
        >
          <Field label={t('name')} hint={t('nameHint')}>
            <Input name="name" required maxLength={60} autoComplete="off" />
          </Field>
        </ActionDialog>
      </div>
    </>
  );
}
