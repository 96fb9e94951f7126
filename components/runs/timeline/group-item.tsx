import { Layers } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { memo } from 'react';
import type { Axis } from '@/lib/views/runs/axis';
import type { Line } from '@/lib/views/runs/lines';
import { workMs } from '@/lib/views/runs/marks';
import type { Mark } from '@/lib/views/runs/types';
import { RowButton, rowGround, type When } from './row-button';

interface GroupItemProps {
  group: Extract<Line, { kind: 'group' }>;
  axis: Axis;
  when: When;
  onToggle(members: Mark[], open: boolean): void;
}

export const GroupItem = memo(function GroupItem({ group, axis, when, onToggle }: GroupItemProps) {
  const t = useTranslations('timeline.step');
  const { mark, members, open } = group;
  const summary = (
    <span className="flex items-center gap-1.5">
      <Layers aria-hidden className="size-3 shrink-0" />
      {t('group', { count: members.length })}
    </span>
  );
  return (
    <div className={rowGround(when, open)}>
      <RowButton
        {...{ mark, summary, open, when }}
        title={mark.name}
        bar={{ ...axis(mark), end: axis(members.at(-1) ?? mark).end }}
        tookMs={members.reduce((sum, member) => sum + (workMs(member) ?? 0), 0)}
        onClick={() => onToggle(members, !open)}
      />
    </div>
  );
});
