import { Authorities } from '@/lib/auth/authorities';
import type { LogDatabase } from '@/lib/log/bucket';
import { Erasures } from '@/lib/log/erasures';
import { type Place, TENANTS, walk, type Walk } from '@/lib/queries/audit/walks';

const FAULTS_LISTED = 1_000;
/** More are kept than are listed, since those of runs that retention takes meanwhile are withdrawn. */
const FAULTS_KEPT = 20_000;

export interface Fault {
  tenant: string;
  stream_id: string;
  /** The stream's first bad event. A fault that concerns no one event has none. */
  seq?: number;
  problem: string;
}

export type Checked = Record<
  'streams' | 'events' | 'blobs' | 'config_versions' | 'snapshots' | 'seals' | 'kept_seals' | 'signed_votes',
  number
>;

export interface Progress {
  stage: string;
  checked: Checked;
}

export interface VerifyReport {
  ok: boolean;
  checked: Checked;
  /** Events that no seal holds yet. */
  unsealed_events: number;
  /** How many runs retention has removed, if any. */
  removed_runs?: number;
  /** Where the key that the seals were checked against came from. With `none`, only consistency was checked. */
  trusted_key: 'given' | 'own' | 'none';
  /** One a stream, up to a bound. */
  faults: Fault[];
  more_faults: boolean;
}

/** One pass over a tenant's log, or with no tenant over everyone's. */
export class Verification {
  readonly checked: Checked = {
    streams: 0,
    events: 0,
    blobs: 0,
    config_versions: 0,
    snapshots: 0,
    seals: 0,
    kept_seals: 0,
    signed_votes: 0,
  };
  unsealedEvents = 0;
  removedRuns = 0;
  stage = '';
  signedTools: string[] = [];
  /** By tenant and configuration version: the tools that ask for a passkey. */
  readonly askingForPasskeys = new Map<string, string[]>();
  /** Its own, so that it reads the configuration as it is stored now. */
  readonly authorities: Authorities;
  readonly erasures: Erasures;
  private readonly faults = new Map<string, Fault>();
  private moreFaults = false;

  constructor(
    readonly db: LogDatabase,
    readonly tenant: string | undefined,
    private readonly afterPage?: (progress: Progress) => Promise<void>,
  ) {
    this.authorities = new Authorities(db);
    this.erasures = new Erasures(db);
  }

  isFaulty({ tenant_id, stream_id }: Place): boolean {
    return this.faults.size > 0 && this.faults.has(JSON.stringify([tenant_id, stream_id]));
  }

  hasFaultIn(tenantId: string): boolean {
    return this.moreFaults || [...this.faults.values()].some(({ tenant }) => tenant === tenantId);
  }

  async *tenants(): AsyncGenerator<string> {
    for await (const rows of this.pages(TENANTS)) yield* rows.map((row) => row.tenant_id);
  }

  fault({ tenant_id, stream_id }: Place, problem: string, seq?: number): void {
    const key = JSON.stringify([tenant_id, stream_id]);
    const known = this.faults.get(key);
    if (known && (known.seq ?? Infinity) <= (seq ?? Infinity)) return;
    if (known || this.faults.size < FAULTS_KEPT)
      this.faults.set(key, { tenant: tenant_id, stream_id, seq, problem });
    else this.moreFaults = true;
  }

  get faulty(): Place[] {
    return [...this.faults.values()].map(({ tenant, stream_id }) => ({ tenant_id: tenant, stream_id }));
  }

  withdraw({ tenant_id, stream_id }: Place): void {
    this.faults.delete(JSON.stringify([tenant_id, stream_id]));
  }

  async *pages<Row>(table: Walk<Row>, tenant = this.tenant): AsyncGenerator<Row[]> {
    for await (const rows of walk(this.db, table, tenant)) {
      if (rows.length > 0) yield rows;
      await this.endPage();
    }
  }

  async endPage(): Promise<void> {
    await this.afterPage?.({ stage: this.stage, checked: this.checked });
  }

  report(trusted_key: VerifyReport['trusted_key']): VerifyReport {
    const faults = [...this.faults.values()].slice(0, FAULTS_LISTED);
    return {
      ok: faults.length === 0 && !this.moreFaults,
      checked: this.checked,
      unsealed_events: this.unsealedEvents,
      removed_runs: this.removedRuns || undefined,
      trusted_key,
      faults,
      more_faults: this.moreFaults || this.faults.size > FAULTS_LISTED,
    };
  }
}
