import type { Evidence } from './evidence';
import { loggedCalls, OPEN } from './logged-calls';
import { KEPT_MS } from './tools';

type Retained = Pick<Evidence, 'finished' | 'events' | 'removals'>;

const goneRuns = ({ removals }: Retained) =>
  new Set(removals.filter(({ type }) => type === 'runs_removed').map(({ run }) => run));

function whyItStays({ finished, events }: Retained, run: string): string | undefined {
  const open = [...loggedCalls(events.get(run) ?? []).values()].find(({ status }) => OPEN.includes(status));
  if (!finished.has(run)) return 'its agent had not ended it';
  if (finished.get(run)?.held) return 'it was under a legal hold';
  return open && `it had a call that was ${open.status}`;
}

/** What the gate says that it removed was free to go. All else is still in the store, as the feed gave it. */
export function* wronglyRemoved(evidence: Evidence) {
  const { removals, finished, events, stored } = evidence;
  for (const { run, type, atMs } of removals) {
    const why = whyItStays(evidence, run);
    const ageMs = atMs - (finished.get(run)?.sentAtMs ?? 0);
    if (why) yield `${run}: ${type}, though ${why}`;
    else if (ageMs < KEPT_MS[type]) yield `${run}: ${type} only ${ageMs} ms after its end`;
  }
  const gone = goneRuns(evidence);
  for (const [run, copy] of events) {
    const hashes = stored.get(run);
    if (gone.has(run)) continue;
    if (!hashes) yield `${run}: it is gone, and no event says so`;
    else if (copy.some(({ hash }, at) => hash !== hashes[at]))
      yield `${run}: the store lacks an event that the feed gave`;
  }
}

/** The runs that retention should have removed by now. */
export function overdueRuns(retained: Retained): string[] {
  const gone = goneRuns(retained);
  return [...retained.finished.keys()].filter((run) => !gone.has(run) && !whyItStays(retained, run));
}
