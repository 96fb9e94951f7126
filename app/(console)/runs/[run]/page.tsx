import { getTranslations } from 'next-intl/server';
import { RemovedRun } from '@/components/audit/retention/removed-run';
import { Timeline } from '@/components/runs/timeline/timeline';
import { type GateError, isGateError } from '@/lib/core/errors';
import { getTimelineHead } from '@/lib/services/runs/get-timeline-head';
import { idIn } from '@/lib/web/links';
import { load } from '@/lib/web/page';

interface RunPageProps {
  params: Promise<{ run: string }>;
}

export async function generateMetadata({ params }: RunPageProps) {
  return { title: (await getTranslations('timeline'))('title', { run: idIn((await params).run) }) };
}

function ifRemoved(error: unknown): GateError {
  if (isGateError(error) && error.code === 'run_removed') return error;
  throw error;
}

export default async function RunPage({ params }: RunPageProps) {
  const runId = idIn((await params).run);
  const head = await load((gate, person) => getTimelineHead(gate, person, runId).catch(ifRemoved));
  if (isGateError(head))
    return <RemovedRun runId={runId} removedAt={head.details.removed_at as string | undefined} />;
  return <Timeline key={runId} initial={head} />;
}
