import { getTranslations } from 'next-intl/server';
import { PLACE_NAMES, viewOf } from '@/components/timeline/address';
import { Timeline } from '@/components/timeline/timeline';
import { getTimelineHead } from '@/lib/services/timeline/get-head';
import { listTimelineEvents } from '@/lib/services/timeline/list-events';
import { listTimelineSteps } from '@/lib/services/timeline/list-steps';
import { pickSearch } from '@/lib/web/links';
import { load, type SearchParams } from '@/lib/web/page';

interface RunPageProps {
  params: Promise<{ run: string }>;
  searchParams: SearchParams;
}

/** A page gets its segment still encoded, and a colon is the one character of an id that encoding changes. */
async function runIdOf(params: RunPageProps['params']): Promise<string> {
  return (await params).run.replaceAll(/%3A/gi, ':');
}

export async function generateMetadata({ params }: RunPageProps) {
  return { title: (await getTranslations('timeline'))('title', { run: await runIdOf(params) }) };
}

export default async function RunPage({ params, searchParams }: RunPageProps) {
  const [runId, search] = [await runIdOf(params), await searchParams];
  const place = pickSearch(PLACE_NAMES, (name) => search[name]);
  const view = viewOf(search.view);
  const loaded = await load(async (gate, person) => ({
    // The head is read first, so the stretch is never older than it.
    head: await getTimelineHead(gate, person, runId),
    steps: view === 'steps' ? await listTimelineSteps(gate, person, runId, place) : undefined,
    events: view === 'steps' ? undefined : await listTimelineEvents(gate, person, runId, place),
  }));
  return <Timeline key={runId} view={view} loaded={{ ...loaded, place }} />;
}
