export const LINK_HEADER = 'x-trisluice-link';

export type Search = Record<string, string | number | undefined>;

/** Leaves out what is empty, so that one view has one address. */
export function withSearch(path: string, search: Search): string {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(search)) {
    if (value !== undefined && value !== '') params.set(name, String(value));
  }
  const text = params.toString();
  return text ? `${path}?${text}` : path;
}

export function runLink(runId: string, stepId?: string): string {
  return withSearch(`/runs/${encodeURIComponent(runId)}`, { step: stepId });
}

export function compareLink(runId: string, otherId?: string): string {
  return withSearch(`${runLink(runId)}/compare`, { with: otherId });
}

export function testLink(runId: string, saved?: { suite: string; name: string }): string {
  return withSearch(`${runLink(runId)}/test`, saved ?? {});
}

export const suiteLink = (suite: string, report?: number) => withSearch(`/suites/${suite}`, { report });
export const attemptLink = (suite: string, report: number, name: string) =>
  withSearch(`/suites/${suite}/reports/${report}`, { case: name });

export function approvalLink(approvalId: string): string {
  return `/approvals/${encodeURIComponent(approvalId)}`;
}

export const operationLink = (operationId: string) => `/operations/${encodeURIComponent(operationId)}`;
export const incidentLink = (runId: string) => `/incidents/${encodeURIComponent(runId)}`;

export function signInLink(back: string): string {
  return withSearch('/sign-in', { next: back === '/' ? undefined : back });
}

const HERE = 'http://console.invalid';

/** A path on this site, or `/`. It is judged as a browser would read it, where `/\host` and `/.//host` leave. */
export function localLink(link: unknown): string {
  if (typeof link !== 'string' || !link.startsWith('/') || !URL.canParse(link, HERE)) return '/';
  const url = new URL(link, HERE);
  if (url.origin !== HERE || url.pathname.startsWith('//')) return '/';
  return url.pathname + url.search + url.hash;
}

/** The named parameters that an address gives a value, each once. */
export function pickSearch<Name extends string>(
  names: readonly Name[],
  read: (name: Name) => string | string[] | null | undefined,
): Partial<Record<Name, string>> {
  const given = names.map((name) => [name, [read(name)].flat()[0]]).filter(([, value]) => value);
  return Object.fromEntries(given) as Partial<Record<Name, string>>;
}

/** A page gets its segment still encoded, and a colon is the one character of an id that encoding changes. */
export function idIn(segment: string): string {
  return segment.replaceAll(/%3A/gi, ':');
}

/** One of the console's own routes about a run. */
export function runRoute(runId: string, ...rest: string[]): string {
  return `/api/console/runs/${[runId, ...rest].map(encodeURIComponent).join('/')}`;
}
