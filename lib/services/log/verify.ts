import { z } from 'zod';
import { parseInput } from '@/lib/core/parse-input';
import { name } from '@/lib/domain/config/fields';
import { authorise, type Staff } from '@/lib/domain/permissions';
import type { Gate } from '@/lib/runtime/gate';
import { operatorOf } from '@/lib/auth/operator';
import { checkBlobContents } from './check-blobs';
import { checkChains } from './check-chains';
import { checkConfigVersions } from './check-config-versions';
import { checkStreams } from './check-streams';
import { Verification, type VerifyReport } from './verification';

const Verify = z.strictObject({ tenant: name.optional() });

/**
 * Checks a person's tenant. For the operator it checks every tenant, unless `input` names one.
 * It reads in pages and takes no lock, so appends go on meanwhile.
 */
export async function verifyStore(
  { db }: Pick<Gate, 'db'>,
  who: Staff,
  input: unknown = {},
): Promise<VerifyReport> {
  authorise(who, 'audit');
  const { tenant } = parseInput(Verify, input);
  const scope = who.kind === 'person' ? who.tenantId : tenant && (await operatorOf(db, { tenant })).tenantId;
  const check = new Verification(db.pool, scope);
  await checkChains(check);
  await checkStreams(check);
  await checkBlobContents(check);
  await checkConfigVersions(check);
  return check.report();
}
