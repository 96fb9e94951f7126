import type { Json } from '@/lib/core/json';
import type { Person, Staff } from '@/lib/domain/permissions';
import type { BriefBlob } from '@/lib/domain/run/blobs';
import type { CallStep } from '@/lib/domain/run/state';
import { type Blobs, readBlobs } from '@/lib/log/read-blobs';
import { runsOf } from '@/lib/queries/runs/runs';
import {
  type Filled,
  fillEntries,
  putOff,
  readDueEntries,
  readTenantsDue,
  renewOutdated,
  type Sought,
} from '@/lib/queries/runs/search';
import type { Gate } from '@/lib/runtime/gate';
import { openService } from '@/lib/services/service';
import { folded, searchTextOf } from '@/lib/views/runs/search-text';
import { marksFor } from './marks';
import { masksFor } from './masks';

const AT_ONCE = 200;
/** Larger content is read one entry at a time. */
const SMALL_BYTES = 64 * 1024;
const PAUSE_MS = 2_000;
/** How long a search may spend on entries that are still to be filled in. */
const CATCH_UP_MS = 2_000;

type Due = Awaited<ReturnType<typeof readDueEntries>>[number];

/** Sees every mask: nobody has asked them for their word on anything. */
const stranger = (tenantId: string): Person => ({
  kind: 'person',
  tenantId,
  userId: '',
  email: '',
  roles: [],
  groups: [],
});

/** It gives back those whose content is over `maxBytes`. */
async function fill(gate: Gate, tenantId: string, due: Due[], maxBytes?: number): Promise<Due[]> {
  // Read first: the masks may then be of later marks than an entry says, and never of earlier ones.
  const { versions: marks } = await marksFor(gate, stranger(tenantId));
  const runs = await runsOf(gate.db, tenantId, due);
  const all = due.map((entry) => {
    const run = runs.get(entry.run_id);
    if (!run) throw new Error(`run ${entry.run_id} has a search entry, and no stream`);
    const step = entry.state === null ? undefined : (JSON.parse(entry.state) as CallStep);
    const digest = step ? step.params_digest : entry.prompt || run.brief_digest;
    const events = step ? undefined : [{ payload: { brief_digest: digest ?? '' } }];
    return { entry, run_id: run.run_id, run, step, digest, events };
  });
  const stored = (await readBlobs(gate.db, tenantId, all, maxBytes)).withoutAltered();
  const isLarge = ({ digest }: (typeof all)[number]) => (stored.bytes(digest) ?? 0) > (maxBytes ?? Infinity);
  const owners = all.filter((owner) => !isLarge(owner));
  const masks = await masksFor(gate, stranger(tenantId), owners);
  const masked = masks.over(stored);

  const filled = owners.map(({ entry: { state, reference, ...key }, run, step, digest }): Filled => {
    function contentIn(blobs: Blobs): (Json | undefined)[] {
      if (step) return [blobs.get(digest)];
      const { goal, on_behalf_of } = blobs.get<BriefBlob>(digest) ?? {};
      return [run.run_id, run.agent, goal, on_behalf_of];
    }
    const text = searchTextOf([reference, ...contentIn(stored)]);
    const shown = searchTextOf([step && reference && masks.reference(step, reference), ...contentIn(masked)]);
    const masked_text = shown === text ? undefined : shown;
    const subject = step ? `tool:${step.tool}` : `context:${run.context}`;
    return { subject, marks, text, masked_text, ...key };
  });
  await fillEntries(gate.db, tenantId, filled);
  return all.filter(isLarge).map(({ entry }) => entry);
}

/** Fills in some of a tenant's entries. One that cannot be read holds up no other. True if there may be more. */
async function fillSome(gate: Gate, tenant_id: string, until = Infinity): Promise<boolean> {
  const due = await readDueEntries(gate.db, tenant_id, AT_ONCE);
  if (due.length === 0) return false;
  for (const entry of await fill(gate, tenant_id, due, SMALL_BYTES).catch(() => due)) {
    if (performance.now() > until) return true;
    const { run_id, step_id } = entry;
    const done = await gate.background.run('index for search', { tenant_id, run_id, step_id }, () =>
      fill(gate, tenant_id, [entry]),
    );
    if (!done) await putOff(gate.db, tenant_id, entry);
  }
  return due.length === AT_ONCE;
}

/** Brings the index up to date first, so that what has just happened is found. */
export async function seek(gate: Gate, who: Staff, q: string): Promise<Sought> {
  const marked = (await marksFor(gate, who)).subjects();
  if (marked.length > 0) await renewOutdated(gate.db, who.tenantId, marked);
  const until = performance.now() + CATCH_UP_MS;
  let more = true;
  while (more && performance.now() < until) more = await fillSome(gate, who.tenantId, until);
  return { text: folded(q), marked, incomplete: more || undefined };
}

/** Off the path of a call, which only notes that there is something to index. */
export const startIndexing = openService('node', (gate: Gate): void => {
  gate.background.every('index for search', PAUSE_MS, async () => {
    let more = false;
    for (const { id } of await readTenantsDue(gate.db)) more = (await fillSome(gate, id)) || more;
    return more;
  });
});
