import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { jsonObject, searchText } from '@/lib/core/wire';
import { ENTRY_KINDS, entryOf, type Edit } from '@/lib/domain/config/change/edits';
import { RETENTION_ENTRY } from '@/lib/domain/config/retention';
import { Pinned } from '@/lib/domain/config/servers/drift';
import { actorOf } from '@/lib/domain/permissions';
import { readConfigVersion } from '@/lib/log/config-versions';
import { type Forecast, forecastRetention } from '@/lib/runtime/erasure/forecast';
import { service } from '@/lib/services/service';
import {
  askForDefinitions,
  assess,
  draftOf,
  planEdits,
  runBacktest,
  type Assessment,
  type BacktestReport,
} from './assess';
import { changeConfig } from './change-config';
import { configInForce, isSoleAdmin } from './load-change';
import { submit, type Submitted } from './submit';

const NAMING_KEYS: Partial<Record<Edit['kind'], string>> = { tool: 'tool', alert_rule: 'kind' };

const EntryEdit = z
  .strictObject({ kind: z.enum(ENTRY_KINDS), name: z.string().min(1).max(128), value: jsonObject.nullable() })
  .refine(({ kind, name, value }) => {
    if (kind === 'retention') return name === RETENTION_ENTRY;
    if (!value) return true;
    return kind === 'definitions'
      ? Pinned.safeParse(value).success
      : value[NAMING_KEYS[kind] ?? 'name'] === name;
  }, 'must hold an entry of that kind and name. To rename one, remove it and add another');

export type EntryEdit = z.output<typeof EntryEdit>;

export const ProposeChange = z.strictObject({
  /** The version that the edits were made on. Only a change to the same entries since then is a conflict. */
  base_version: z.int32().min(0),
  edits: z.array(EntryEdit).min(1).max(1000),
  reason: searchText.optional(),
  dry_run: z.boolean().default(false),
});

export type ProposedChange = Submitted &
  Assessment & { backtest?: BacktestReport; removes?: Forecast[]; sole_admin: boolean };

/** Narrowing holds at once. Widening waits for a second admin, and a new program for the operator. */
export const proposeChange = service(
  'configure',
  async (gate, who, input: unknown): Promise<ProposedChange> => {
    const { base_version, edits: written, reason, dry_run } = parseInput(ProposeChange, input);
    const { prisma } = gate.db;
    const seen = await configInForce(prisma, who.tenantId);
    if (base_version > seen.version)
      throw new GateError('invalid_request', `base_version: the latest is ${seen.version}`);
    const base = await readConfigVersion(prisma, who.tenantId, base_version);
    const edits = written.map(({ kind, name, value }): Edit => ({
      kind,
      name,
      before: entryOf(base, kind, name),
      after: value,
    }));
    const answered = await askForDefinitions(gate, seen, draftOf(seen, edits), who.kind === 'operator');
    const sole_admin = await isSoleAdmin(prisma, who);

    if (dry_run) {
      const draft = draftOf(seen, edits, answered);
      const backtest = await runBacktest(gate, seen, draft);
      const removes = await forecastRetention(gate, draft.config, seen.config);
      return {
        status: 'preview',
        version: seen.version,
        ...assess(seen, draft),
        backtest,
        removes,
        sole_admin,
      };
    }
    return changeConfig(
      gate,
      { tenantId: who.tenantId, actor: actorOf(who) },
      (current) => planEdits(current, edits, answered),
      async (tx, now, planned) => {
        const { events, value } = await submit(tx, { ...planned, gate, who, source: 'console', reason, now });
        return { events, value: { ...value, ...planned.assessment, sole_admin } };
      },
    );
  },
);
