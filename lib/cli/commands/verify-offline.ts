import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { NO_TENANT } from '@/lib/auth/operator';
import { openDatabase } from '@/lib/db/open';
import { withBucket } from '@/lib/log/bucket';
import { SealKeys } from '@/lib/log/seals/seal-keys';
import { FairShare } from '@/lib/runtime/fair-share';
import type { Progress, VerifyReport } from '@/lib/services/audit/verify/verification';
import { prepareVerification } from '@/lib/services/audit/verify/verify-store';
import { readProofSettings } from '@/lib/settings/proof';
import { readSettings } from '@/lib/settings/settings';

export async function verifyOffline(
  dataDir: string,
  input: object,
  onProgress: (progress: Progress) => void,
): Promise<VerifyReport> {
  const url = readSettings().databaseUrl;
  // Opening would make an empty store, which would then pass.
  if (!url && !existsSync(join(dataDir, 'store'))) {
    throw new Error(
      `There is no store in ${dataDir}. Name the data folder with --data, or set DATABASE_URL.`,
    );
  }
  const proof = readProofSettings();
  const db = withBucket(await openDatabase({ url, dataDir }), proof.bucket);
  try {
    const store = { db, share: new FairShare(), sealKeys: new SealKeys(db, dataDir, proof) };
    const verify = await prepareVerification(store, { kind: 'operator', tenantId: NO_TENANT }, input);
    return await verify(onProgress);
  } finally {
    await db.bucket?.close();
    await db.close();
  }
}
