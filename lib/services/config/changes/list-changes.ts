import { z } from 'zod';
import { pageOf, readCursor } from '@/lib/core/cursor';
import { type ErrorCode, isGateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { id, type List, Page, searchTime } from '@/lib/core/wire';
import type { Signing } from '@/lib/domain/passkeys/relying-party';
import { type Forecast, forecastRetention } from '@/lib/runtime/erasure/forecast';
import { confirmationChallenge, passkeyOfChange } from '@/lib/services/people/passkeys/confirm';
import { signingFor } from '@/lib/services/people/passkeys/signing';
import { service } from '@/lib/services/service';
import { applicableEdit } from './access';
import { assess, type Assessment, type BacktestReport, draftOf, runBacktest } from './assess';
import { PASSKEY } from './hold-change';
import {
  type Change,
  CHANGE_STATUSES,
  configInForce,
  editsOf,
  isSoleAdmin,
  loadChange,
  presentChange,
} from './load-change';

export type ChangeUnderReview = Change &
  Partial<Omit<Assessment, 'diff' | 'waits_for'>> & {
    backtest?: BacktestReport;
    removes?: Forecast[];
    sole_admin?: boolean;
    /** An admin confirms a passkey by signing this with their own. */
    signing?: Signing & { challenge: string };
    /** Why it can no longer be applied. */
    obstacle?: { code: ErrorCode; message: string };
  };

/** One that waits is assessed and backtested against the configuration in force now. */
export const getChange = service(
  'read_config',
  async (gate, who, changeId: string): Promise<ChangeUnderReview> => {
    const { prisma } = gate.db;
    const row = await loadChange(prisma, who, changeId);
    const change = presentChange(who, row);
    if (change.status !== 'waiting') return change;
    try {
      const sole_admin = await isSoleAdmin(prisma, who);
      if (row.source === PASSKEY) {
        await passkeyOfChange(prisma, row);
        const signing = { ...(await signingFor(gate, who)), challenge: confirmationChallenge(row.change_id) };
        return { ...change, sole_admin, signing };
      }
      if (change.of === 'people') {
        await applicableEdit(prisma, row);
        return { ...change, sole_admin };
      }
      const current = await configInForce(prisma, who.tenantId);
      const draft = draftOf(current, editsOf(row));
      const backtest = await runBacktest(gate, current, draft);
      const removes = await forecastRetention(gate, draft.config, current.config);
      return { ...assess(current, draft), ...change, backtest, removes, sole_admin };
    } catch (error) {
      if (!isGateError(error)) throw error;
      return { ...change, obstacle: { code: error.code, message: error.message } };
    }
  },
);

export const ListChanges = Page.extend({ status: z.enum(CHANGE_STATUSES).optional() });

/** The changes that had to wait, newest first. */
export const listChanges = service(
  'read_config',
  async (gate, who, input: unknown): Promise<List<Change>> => {
    const { status, cursor, limit } = parseInput(ListChanges, input);
    const last = readCursor(z.tuple([searchTime, id]), cursor);
    const rows = await gate.db.prisma.configChange.findMany({
      where: {
        tenant_id: who.tenantId,
        status,
        OR: last && [{ proposed_at: { lt: last[0] } }, { proposed_at: last[0], change_id: { lt: last[1] } }],
      },
      orderBy: [{ proposed_at: 'desc' }, { change_id: 'desc' }],
      take: limit + 1,
    });
    const page = pageOf(rows, limit, (row) => [row.proposed_at, row.change_id]);
    return { ...page, items: page.items.map((row) => presentChange(who, row)) };
  },
);
