import { getTranslations } from 'next-intl/server';
import { Timeline } from '@/components/timeline/timeline';
import { getTimelineHead } from '@/lib/services/timeline/get-head';
import { load } from '@/lib/web/page';

interface RunPageProps {
  params: Promise<{ run: string }>;
}

/** A page gets its segment still encoded, and a colon is the one character of an id that encoding changes. */
async function runIdOf(params: RunPageProps['params']): Promise<string> {
  return (await params).run.replaceAll(/%3A/gi, ':');
}

export async function generateMetadata({ params }: RunPageProps) {
  return { title: (await getTranslations('timeline'))('title', { run: await runIdOf(params) }) };
}

export default async function RunPage({ params }: RunPageProps) {
  const runId = await runIdOf(params);
  const head = await load((gate, person) => getTimelineHead(gate, person, runId));
  return <Timeline key={runId} initial={head} />;
}
