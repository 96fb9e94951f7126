import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { NO_TENANT } from '@/lib/auth/operator';
import { openDatabase } from '@/lib/db/open';
import type { VerifyReport } from '@/lib/services/log/verification';
import { verifyStore } from '@/lib/services/log/verify';
import { readSettings } from '@/lib/settings/settings';

export async function verifyOffline(dataDir: string, tenant: string | undefined): Promise<VerifyReport> {
  const url = readSettings().databaseUrl;
  // Opening would make an empty store, which would then pass.
  if (!url && !existsSync(join(dataDir, 'store'))) {
    throw new Error(
      `There is no store in ${dataDir}. Name the data folder with --data, or set DATABASE_URL.`,
    );
  }
  const db = await openDatabase({ url, dataDir });
  try {
    return await verifyStore({ db }, { kind: 'operator', tenantId: NO_TENANT }, { tenant });
  } finally {
    await db.close();
  }
}
