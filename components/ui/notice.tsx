import clsx from 'clsx';
import { Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, TONE_GROUND, TONE_TEXT } from './tone';

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  role?: 'alert' | 'status';
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Notice({ tone = 'neutral', icon, role, action, className, children }: NoticeProps) {
  const Icon = icon ?? (['warn', 'high', 'danger'].includes(tone) ? TriangleAlert : Info);
  return (
    <div
      role={role}
      className={clsx(
        'flex flex-wrap items-center gap-x-3 gap-y-2 rounded-md px-3 py-2',
        TONE_GROUND[tone],
        className,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2">
        <Icon aria-hidden className={clsx('mt-0.75 size-3.5 shrink-0', TONE_TEXT[tone])} />
        <div className="min-w-0 wrap-anywhere">{children}</div>
      </div>
      {action}
    </div>
  );
}
