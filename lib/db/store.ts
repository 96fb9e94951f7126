import type { Database } from './database';

/** What the embedded store and a PostgreSQL server each provide. */
export type Store = Omit<Database, 'prisma'>;

/** Told of trouble that no caller is waiting to hear of. */
export type Warn = (error: unknown, message: string) => void;
