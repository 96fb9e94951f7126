export const FILTER_NAMES = [
  'q',
  'reference',
  'within',
  'from',
  'to',
  'agent',
  'tool',
  'verdict',
  'status',
  'person',
  'run_id',
  'environment',
  'risk_level',
  'only',
] as const;
export type Filter = Partial<Record<(typeof FILTER_NAMES)[number], string>>;

export const ROWS_A_PAGE = 50;

export function callLink(runId: string, stepId: string): string {
  return `/audit/calls/${encodeURIComponent(runId)}/${encodeURIComponent(stepId)}`;
}
