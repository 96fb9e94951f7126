import {
  Ban,
  Check,
  CircleCheck,
  CircleDot,
  CircleMinus,
  CircleQuestionMark,
  CircleStop,
  CircleX,
  Clock,
  Gauge,
  LoaderCircle,
  type LucideIcon,
  MessageSquare,
  Moon,
  Pencil,
  RefreshCwOff,
  TimerOff,
  X,
} from 'lucide-react';
import { useTranslations } from 'next-intl';
import type { ApprovalStatus, CallStatus, RunStatus } from '@/lib/core/vocabulary';
import type { QuestionStep } from '@/lib/domain/run/state';
import { Badge } from './badge';
import type { Tone } from './tone';

export type Status = CallStatus | ApprovalStatus | RunStatus | QuestionStep['status'];

const LOOKS: Record<Status, [Tone, LucideIcon]> = {
  pending: ['warn', Clock],
  approved: ['ok', Check],
  executing: ['accent', LoaderCircle],
  succeeded: ['ok', CircleCheck],
  failed: ['danger', CircleX],
  blocked: ['danger', Ban],
  rejected: ['danger', X],
  unknown: ['high', CircleQuestionMark],
  expired: ['neutral', TimerOff],
  stale: ['neutral', RefreshCwOff],
  cancelled: ['neutral', CircleMinus],
  edited: ['accent', Pencil],
  answered: ['ok', MessageSquare],
  running: ['accent', CircleDot],
  completed: ['ok', CircleCheck],
  terminated: ['danger', CircleStop],
  quota_exceeded: ['high', Gauge],
  idle: ['neutral', Moon],
};

export function StatusBadge({ status, className }: { status: Status; className?: string }) {
  const t = useTranslations('common.status');
  const [tone, Icon] = LOOKS[status];
  return (
    <Badge tone={tone} className={className}>
      <Icon aria-hidden />
      {t(status)}
    </Badge>
  );
}
