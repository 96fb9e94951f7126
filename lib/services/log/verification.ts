import type { Pool } from 'pg';

const FAULTS_LISTED = 1_000;

export interface Fault {
  tenant: string;
  stream_id: string;
  /** The stream's first bad event. A fault that concerns no one event has none. */
  seq?: number;
  problem: string;
}

export interface VerifyReport {
  ok: boolean;
  checked: { streams: number; events: number; blobs: number; config_versions: number };
  /** One a stream, up to a bound. */
  faults: Fault[];
  more_faults: boolean;
}

/** One pass over a tenant's log, or with no tenant over everyone's. */
export class Verification {
  readonly checked = { streams: 0, events: 0, blobs: 0, config_versions: 0 };
  private readonly faults = new Map<string, Fault>();
  private moreFaults = false;

  constructor(
    readonly pool: Pool,
    readonly tenant: string | undefined,
  ) {}

  fault(
    { tenant_id, stream_id }: { tenant_id: string; stream_id: string },
    problem: string,
    seq?: number,
  ): void {
    const key = JSON.stringify([tenant_id, stream_id]);
    const known = this.faults.get(key);
    if (known && (known.seq ?? Infinity) <= (seq ?? Infinity)) return;
    if (known || this.faults.size < FAULTS_LISTED)
      this.faults.set(key, { tenant: tenant_id, stream_id, seq, problem });
    else this.moreFaults = true;
  }

  /**
   * Walks a table along its primary key, one short statement a page. `sql` takes the tenant, or null, as $1 and
   * the key to start after from $2 on. It filters by tenant outside its LIMIT, so that it stays an index scan
   * where there are no statistics. `more` says whether a page with these rows may be followed by another.
   */
  async *pages<Row extends { tenant_id: string }>(
    sql: string,
    start: { [Column in keyof Row]?: Row[Column] },
    more: (rows: Row[]) => boolean,
  ): AsyncGenerator<Row[]> {
    const columns = Object.keys(start) as (keyof Row)[];
    let after: Partial<Row> = { ...start, tenant_id: this.tenant ?? '' };
    for (;;) {
      const key = [after.tenant_id, ...columns.map((column) => after[column])];
      const { rows } = await this.pool.query<Row>(sql, [this.tenant ?? null, ...key]);
      const last = rows.at(-1);
      if (last) yield rows;
      if (!last || !more(rows)) return;
      after = last;
    }
  }

  report(): VerifyReport {
    const faults = [...this.faults.values()];
    return { ok: faults.length === 0, checked: this.checked, faults, more_faults: this.moreFaults };
  }
}
