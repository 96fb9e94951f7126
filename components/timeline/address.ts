import { runLink, withSearch } from '@/lib/web/links';

export const VIEWS = ['steps', 'events', 'raw'] as const;
export type View = (typeof VIEWS)[number];

export const PLACE_NAMES = ['follow', 'from', 'before', 'step'] as const;
export type Place = Partial<Record<(typeof PLACE_NAMES)[number], string>>;

export function viewOf(named: unknown): View {
  return VIEWS.find((view) => view === named) ?? 'steps';
}

export function timelineLink(runId: string, view: View, place: Place = {}): string {
  return withSearch(runLink(runId), { view: view === 'steps' ? undefined : view, ...place });
}
