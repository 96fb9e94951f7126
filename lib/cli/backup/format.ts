import type { PoolClient } from 'pg';
import { z } from 'zod';

/*
 * A backup is gzipped lines of JSON: a head, then for each table its name and its rows, then an end with the count of
 * rows. It is a stored format.
 */

export const BackupHead = z.object({
  format: z.literal('trisluice.backup'),
  version: z.literal(1),
  made_at: z.string(),
  migrations: z.array(z.string()),
  /** The text of each key, by its path in the data folder. */
  keys: z.record(z.string().regex(/^(vault|seal-keys\/[\w-]+)\.key$/), z.string()),
});
export type BackupHead = z.output<typeof BackupHead>;

/** Others refer to these. */
const FIRST = ['users', 'approvals'];

/** In an order in which they can be loaded. Sign-in sessions are not kept. */
export async function tablesOf(client: Pick<PoolClient, 'query'>): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    `SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT IN ('_prisma_migrations', 'sessions')
     ORDER BY tablename <> ALL($1), tablename = 'blob_chores', tablename`,
    [FIRST],
  );
  return rows.map(({ name }) => name);
}
