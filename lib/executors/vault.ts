import type { Database } from '@/lib/db/database';

export class Vault {
  constructor(
    readonly db: Database,
    readonly dataDir: string,
  ) {}

  /** Runs before the node answers anything. */
  async open(): Promise<void> {}
}
