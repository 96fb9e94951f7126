import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useActor } from '@/components/audit/actor';
import { VoteRight } from '@/components/review/card/vote-right';
import { Parts } from '@/components/runs/timeline/part';
import { AgentText } from '@/components/ui/agent-text';
import type { SignIn } from '@/lib/domain/access';
import type { Act } from '@/lib/views/audit/explanation';

function SignedIn({ how }: { how?: SignIn }) {
  const [t, actorName] = [useTranslations('people.signedIn'), useActor()];
  if (!how) return <p className="text-muted">{t('unrecorded')}</p>;
  const { by, token_id = '', account = '', set_by, given_by } = how;
  const source = set_by ?? given_by;
  return (
    <p className="text-muted">
      {t(by, { id: token_id, account })}
      {source && ` · ${t(set_by ? 'setBy' : 'givenBy', { who: actorName(source) })}`}
    </p>
  );
}

export function Chapter({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-2 border-t pt-3 wrap-anywhere">
      <h2 className="font-semibold print:break-after-avoid">{title}</h2>
      <Parts>{children}</Parts>
    </section>
  );
}

/** In UTC and to the second, since paper has no reader's time zone. */
export function Moment({ at }: { at: string }) {
  return (
    <time dateTime={at} className="tabular-nums">
      {at.slice(0, 19).replace('T', ' ')} UTC
    </time>
  );
}

/** Who, with what authority, when and why. */
export function Deed({ act: { person, at, right, reason, signed_with } }: { act: Act }) {
  const [t, role, format] = [useTranslations('audit.why'), useTranslations('common.roles'), useFormatter()];
  return (
    <>
      <p>
        <bdi className="font-medium">{person.email}</bdi>
        <VoteRight {...right} /> · <Moment at={at} />
      </p>
      <p className="text-muted">
        {t('rolesThen', { roles: format.list(person.roles.map((one) => role(one))) })}
        {person.groups.length > 0 && ` · ${t('groups', { groups: format.list(person.groups) })}`}
      </p>
      <SignedIn how={person.signed_in} />
      {signed_with && <p className="text-muted">{t('signedWith', { fingerprint: signed_with })}</p>}
      {reason && <Whole text={reason} />}
    </>
  );
}

export function Whole({ text, mono }: { text: string; mono?: boolean }) {
  return <AgentText text={text} mono={mono} foldAt={Infinity} />;
}

export function Value({ value }: { value: unknown }) {
  const t = useTranslations('timeline.step');
  if (value === undefined) return <p className="text-muted">{t('missing')}</p>;
  const text = JSON.stringify(value, null, 1).replace(/\n */g, ' ');
  return (
    <div className="bg-sunken rounded-md px-3 py-1.5">
      <Whole mono text={text} />
    </div>
  );
}
