'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Signpost } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { usePathname, useRouter } from 'next/navigation';
import { sendPracticeAction } from '@/app/(console)/(agent)/connect/actions';
import { type Proposal, useReview } from '@/components/config/changes/use-review';
import { changeLink } from '@/components/config/links';
import { Button } from '@/components/ui/button';
import { buttonStyle } from '@/components/ui/button-style';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { useSend } from '@/components/ui/use-send';
import type { NextStep } from '@/lib/services/config/next-step';
import { getJson, POLL_MS, unwrap } from '@/lib/web/client';
import { approvalLink } from '@/lib/web/links';

/** The lists that a newcomer opens, and the pages on which a step ends. */
const SHOWN_ON = /^\/(inbox|runs|tools|contexts|servers|changes(\/.+)?|approvals\/.+)$/;

const PLACES = {
  add_approver: '/people',
  add_tools: '/servers',
  add_context: '/contexts',
  connect: '/connect',
  call: '/tools',
};

function Propose({ label, proposal, onward }: { label: string; proposal: Proposal; onward?: string }) {
  const router = useRouter();
  const review = useReview({
    onApplied() {
      if (onward) router.push(onward);
      router.refresh();
    },
  });
  return (
    <>
      <Button size="sm" variant="primary" busy={review.busy} onClick={() => review.start(proposal)}>
        {label}
      </Button>
      {review.error && <ErrorState error={review.error} className="basis-full" />}
      {review.dialog}
    </>
  );
}

function SendPractice({ label }: { label: string }) {
  const router = useRouter();
  const send = useSend({
    mutationFn: () => unwrap(sendPracticeAction()),
    onSuccess: ({ approval_id }) => router.push(approvalLink(approval_id)),
  });
  return (
    <>
      <Button
        size="sm"
        variant="primary"
        busy={send.isPending || send.isSuccess}
        onClick={() => send.mutate()}
      >
        {label}
      </Button>
      {send.error && <ErrorState error={send.error} className="basis-full" />}
    </>
  );
}

function Action({ next, pathname }: { next: NextStep; pathname: string }) {
  const t = useTranslations('shell.next');
  const label = t(`${next.step}.action`);
  const linkTo = (href: string) =>
    href !== pathname && (
      <Link href={href} className={buttonStyle({ size: 'sm' })}>
        {label}
      </Link>
    );
  switch (next.step) {
    case 'add_practice':
      return <Propose label={label} proposal={next.proposal} />;
    case 'remove_practice':
      return <Propose label={label} proposal={next.proposal} onward="/servers" />;
    case 'send_practice':
      return <SendPractice label={label} />;
    case 'confirm':
      return linkTo(changeLink(next.change_id));
    case 'decide':
      return pathname !== '/inbox' && linkTo(approvalLink(next.approval_id));
    default:
      return linkTo(PLACES[next.step]);
  }
}

/** Follows the tenant's state, since a step may be taken from the command line or by an agent. */
export function NextStepBar({ initial }: { initial: NextStep }) {
  const t = useTranslations('shell.next');
  const pathname = usePathname();
  const isShown = SHOWN_ON.test(pathname);
  const { data: next = initial } = useQuery({
    queryKey: ['next-step', pathname, initial],
    queryFn: ({ signal }) => getJson<NextStep | null>('next-step', {}, signal),
    enabled: isShown,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.data !== null && POLL_MS,
    gcTime: 0,
  });
  if (!next || !isShown) return null;
  return (
    <aside aria-label={t('title')} className="shrink-0 border-b print:hidden">
      <Notice
        tone="accent"
        icon={Signpost}
        className="min-h-11 rounded-none! md:px-6"
        action={<Action key={`${next.step} ${pathname}`} next={next} pathname={pathname} />}
      >
        <p aria-live="polite">
          <b className="font-medium">{t(`${next.step}.title`)}</b> {t(`${next.step}.text`)}
        </p>
      </Notice>
    </aside>
  );
}
