import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import type { Staff } from '@/lib/domain/permissions';
import { readRunBlobs } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';
import { maskOriginal } from '@/lib/services/masking/original';
import { authoriseRun } from '@/lib/services/runs/access';

const ByDigest = z.object({ digest: z.hash('sha256') });

/** The JSON text of one of a run's blobs, whatever its size. */
export async function getOriginal(gate: Gate, who: Staff, runId: unknown, input: unknown): Promise<string> {
  const { ref } = await authoriseRun(gate, who, runId);
  const { digest } = parseInput(ByDigest, input);
  const text = (await readRunBlobs(gate.db, ref, [digest])).text(digest);
  if (text === undefined) throw new GateError('not_found', 'This run holds no such content.');
  return maskOriginal(gate, who, ref, digest, text);
}
