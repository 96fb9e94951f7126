import {
  CircleQuestionMark,
  GitPullRequest,
  ListTodo,
  type LucideIcon,
  MessageCircleQuestion,
  ScanSearch,
} from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import { AgentLine } from '@/components/ui/marked-text';
import { Time } from '@/components/ui/time';
import type { Needs } from '@/lib/views/review/types';
import { operationLink } from '@/lib/web/links';

/** Each kind's list, and the page of one of them where it has its own. */
const KINDS: Record<Needs['kind'], { Icon: LucideIcon; all: string; one?(id: string): string }> = {
  unknown: { Icon: CircleQuestionMark, all: '/operations?tab=unknown', one: operationLink },
  question: { Icon: MessageCircleQuestion, all: '/questions' },
  task: { Icon: ListTodo, all: '/operations?tab=task', one: operationLink },
  change: { Icon: GitPullRequest, all: '/changes', one: (id) => `/changes/${id}` },
  spot_check: { Icon: ScanSearch, all: '/spot-checks' },
};

/**
 * All else that needs this person. It stands below the requests, so that its coming moves none, and keeps still under the pointer.
 * With `brief`, a phone shows only each kind's count, and leaves its room to the requests.
 */
export function OtherNeeds({ needs, brief }: { needs: Needs[]; brief: boolean }) {
  const t = useTranslations('inbox.needs');
  const [held, setHeld] = useState<Needs[]>();
  return (
    <div
      aria-live="polite"
      className="relative max-h-[45%] shrink-0 overflow-y-auto"
      onPointerEnter={({ pointerType }) => setHeld(pointerType === 'touch' ? undefined : needs)}
      onPointerLeave={() => setHeld(undefined)}
    >
      {(held ?? needs).map(({ kind, count, first }) => {
        const { Icon, all, one } = KINDS[kind];
        return (
          <div key={kind} className="border-t">
            <Link
              href={all}
              prefetch={false}
              className="bg-canvas hover:bg-sunken flex h-8 items-center gap-2 px-3 font-medium -outline-offset-2 max-md:h-10"
            >
              <Icon aria-hidden className="text-warn size-4 shrink-0" />
              {t(kind, { count })}
            </Link>
            <ul aria-label={t(kind, { count })} className={brief ? 'max-md:hidden' : undefined}>
              {first.map(({ id, title, line, since }) => (
                <li key={id}>
                  <Link
                    href={one?.(id) ?? all}
                    prefetch={false}
                    className="hover:bg-sunken flex flex-col py-1.5 pr-3 pl-9 -outline-offset-2"
                  >
                    <span className="flex items-center gap-2">
                      <AgentLine text={title} className="min-w-0 flex-1 font-medium" />
                      <Time value={since} format="relative" className="text-muted shrink-0 text-xs" />
                    </span>
                    {line && <AgentLine text={line} className="text-muted" />}
                  </Link>
                </li>
              ))}
            </ul>
          </div>
        );
      })}
    </div>
  );
}
