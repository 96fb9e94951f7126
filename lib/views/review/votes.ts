import type { Approval } from '@/lib/core/wire';
import type { Right } from '@/lib/domain/run/events';

export type ShownRight = Pick<Approval['decisions'][number], 'stand_in_for' | 'escalated_to'>;

export function shownRight({ stand_in_for, escalated_to }: Right = {}): ShownRight {
  return { stand_in_for: stand_in_for?.email, escalated_to };
}
