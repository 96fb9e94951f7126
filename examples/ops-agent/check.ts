import { seriesIn, windowOf } from './evidence';
import type { Settings } from './settings';

/** Asks Prometheus directly, before there is any gate, which of the queries give what a diagnosis needs. */
export async function checkQueries(settings: Settings): Promise<{ lines: string[]; passed: boolean }> {
  const window = windowOf(settings, new Date(), new Date());
  const span = Object.fromEntries(Object.entries(window).map(([name, value]) => [name, String(value)]));

  async function problemOf(signal: string, query: string): Promise<string | undefined> {
    const address = `${settings.prometheus}/api/v1/query_range?${new URLSearchParams({ query, ...span })}`;
    const response = await fetch(address, { signal: AbortSignal.timeout(10_000) }).catch(() => undefined);
    if (!response) return `${settings.prometheus} does not answer`;
    const answer = (await response.json().catch(() => ({}))) as { error?: string };
    if (!response.ok) return answer.error ?? `HTTP ${response.status}`;
    const { length } = seriesIn(answer, window);
    if (length === 0) return 'no recent data';
    return signal === 'lag' && length === 1
      ? 'one series, where one for each partition is needed'
      : undefined;
  }

  const queries = Object.entries(settings.queries);
  const problems = await Promise.all(queries.map(([signal, query]) => problemOf(signal, query)));
  return {
    lines: queries.map(([signal], at) => `${signal.padEnd(14)}${problems[at] ?? 'ok'}`),
    passed: !problems.some(Boolean),
  };
}
