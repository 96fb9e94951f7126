import { remembered } from '@/lib/core/remembered';
import type { Config } from '@/lib/domain/config/schema';
import { can, type Staff } from '@/lib/domain/permissions';
import { readMarkingVersions } from '@/lib/queries/config/versions';
import type { Gate } from '@/lib/runtime/gate';
import { Marks } from '@/lib/views/runs/masking/marks';

const VERSIONS_A_PAGE = 20;

const knownTo = remembered<Gate, Map<string, { version: number; marks: Marks }>>(() => new Map());

/** The marks that bind this reader. Versions never change, so a node reads each one once. */
export async function marksFor(gate: Gate, who: Staff): Promise<Marks> {
  if (can(who, 'read_sensitive')) return new Marks();
  const tenants = knownTo(gate);
  let { version, marks } = tenants.get(who.tenantId) ?? { version: 0, marks: new Marks() };
  for (;;) {
    const rows = await readMarkingVersions(gate.db, who.tenantId, version, VERSIONS_A_PAGE);
    for (const row of rows) {
      marks = marks.after(
        row.config ? (JSON.parse(row.config) as Config) : undefined,
        row.created_at.getTime(),
      );
      version = row.version;
    }
    if (rows.length < VERSIONS_A_PAGE) break;
  }
  tenants.set(who.tenantId, { version, marks });
  return marks;
}
