import { z } from 'zod';
import { readCursor } from '@/lib/core/cursor';
import { GateError } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { parseInput } from '@/lib/core/parse-input';
import { id } from '@/lib/core/wire';
import { actorOf } from '@/lib/domain/permissions';
import { doBlobChore } from '@/lib/log/blob-chores';
import { countUndeleted } from '@/lib/queries/audit/content';
import { EraseBlobsInput } from '@/lib/services/audit/erase';
import { marksFor } from '@/lib/services/runs/marks';
import { service } from '@/lib/services/service';
import type { Finding } from '@/lib/views/audit/erasure/findings';
import { Sought } from '@/lib/views/audit/erasure/sought';
import { folded } from '@/lib/views/runs/search-text';
import { sweepRuns } from './in-runs';
import { sweepTables } from './in-tables';
import type { Sweep } from './sweep';

/** A request ends at the first run or page after either. */
const STEP = { ms: 3_000, findings: 200 };
/** For the deletions that the gate's own background work has in hand. */
const BUCKET_WAIT_MS = 1_000;

/** Two characters can be a whole Chinese name. */
const isTelling = (text: string) => /^(?:.{3}|\P{ASCII}{2})/su.test(folded(text).trim());

export const EraseTextInput = z
  .strictObject({
    containing: z
      .string()
      .max(LIMITS.erasedTextChars)
      .refine(isTelling, 'is too short to stand for one person'),
    whole_word: z.boolean().default(false),
    dry_run: z.boolean().default(false),
    reason: EraseBlobsInput.shape.reason.optional(),
    cursor: z.string().max(10_000).nullish(),
  })
  .refine(({ dry_run, reason }) => dry_run || reason, { path: ['reason'], message: 'is required' })
  .refine(
    ({ containing, reason }) => !reason || !isTelling(containing) || !new Sought(containing).within(reason),
    {
      path: ['reason'],
      message: 'stays in the log, so it must not hold the text that is erased',
    },
  );

const columnValue = z.string().regex(/^[^\0]*$/);
const Cursor = z.union([
  z.strictObject({ run: id.or(z.literal('')) }),
  z.strictObject({ table: z.string(), after: z.array(columnValue).optional() }),
  z.strictObject({ bucket: z.literal(true) }),
]);
type Cursor = z.output<typeof Cursor>;

export interface ErasedText {
  items: Finding[];
  runs_searched: number;
  /** The tenant's runs. Only the first answer has it. */
  runs?: number;
  /** Until this is null, part of the tenant has not been searched. Send the request again with it as `cursor`. */
  next_cursor: string | null;
}

/** True if there is more to delete than this request had time for. */
async function emptyBucket({ gate, tenantId, findings, isSpent }: Sweep): Promise<boolean> {
  const undeleted = () => countUndeleted(gate.db, tenantId);
  while ((await undeleted()) > 0 && (await doBlobChore(gate.db, gate.clock.now()).catch(() => false)))
    if (isSpent()) return true;
  if ((await undeleted()) > 0) await gate.background.pause(BUCKET_WAIT_MS);
  const count = await undeleted();
  if (count > 0) findings.push({ place: 'bucket', count, names: [], stays: 'being_deleted' });
  return false;
}

async function advance(sweep: Sweep, from: Cursor): Promise<Cursor | undefined> {
  if ('run' in from) {
    const run = await sweepRuns(sweep, from.run);
    return run ? { run } : advance(sweep, { table: '' });
  }
  if ('table' in from) return (await sweepTables(sweep, from)) ?? advance(sweep, { bucket: true });
  return sweep.by && sweep.gate.db.bucket && (await emptyBucket(sweep)) ? from : undefined;
}

/**
 * Finds a text in all that a tenant holds and erases it, a bounded step to a request. Nothing is kept between the
 * steps, so the text is only ever in the request's body and in memory.
 */
export const eraseText = service('configure', async (gate, who, input: unknown): Promise<ErasedText> => {
  const { containing, whole_word, dry_run, reason = '', cursor } = parseInput(EraseTextInput, input);
  // Whoever may ask whether a text is there can spell out a masked value.
  if (!(await marksFor(gate, who)).none) {
    const message = 'This search also looks in sensitive fields, so it needs the auditor role too.';
    throw new GateError('forbidden', message, { roles: ['auditor'] });
  }
  const from = readCursor(Cursor, cursor ?? undefined);
  const endsAt = performance.now() + STEP.ms;
  const sweep: Sweep = {
    gate,
    tenantId: who.tenantId,
    sought: new Sought(containing, whole_word),
    by: dry_run ? undefined : { actor: actorOf(who), reason },
    findings: [],
    runsSearched: 0,
    isSpent: () =>
      performance.now() > endsAt || sweep.findings.length >= STEP.findings || gate.background.closing,
  };
  const runs = from ? undefined : await gate.db.prisma.run.count({ where: { tenant_id: who.tenantId } });
  const next = await advance(sweep, from ?? { run: '' });
  return {
    items: sweep.findings.map((finding) => (dry_run ? finding : { ...finding, excerpt: undefined })),
    runs_searched: sweep.runsSearched,
    runs,
    next_cursor: next ? Buffer.from(JSON.stringify(next)).toString('base64url') : null,
  };
});
