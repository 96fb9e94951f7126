import { z } from 'zod';
import { operatorOf } from '@/lib/auth/operator';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { name, toolName } from '@/lib/domain/config/fields';
import { Seal } from '@/lib/proof/seal';
import { Hex32 } from '@/lib/proof/signing';
import type { Gate } from '@/lib/runtime/gate';
import { service } from '@/lib/services/service';
import { checkAdminTables } from './check-admin-tables';
import { checkConfigVersions } from './check-config-versions';
import { checkLog } from './check-log';
import { checkRemovals, excuseRemoved } from './check-removals';
import { checkSeals } from './check-seals';
import { checkStreams } from './check-streams';
import { checkTallies } from './check-tallies';
import { Verification, type Progress, type VerifyReport } from './verification';

export const PrepareVerificationInput = z.strictObject({
  tenant: name.optional(),
  seals: z.array(Seal).default([]),
  public_keys: z.array(Hex32).max(100).default([]),
  signed_tools: z.array(toolName).max(100).default([]),
});

type Store = Pick<Gate, 'db' | 'share'> & { sealKeys: Pick<Gate['sealKeys'], 'publicKeys'> };

/**
 * Refuses a bad request at once, and returns the check of a person's tenant. For the operator that checks every
 * tenant, unless `input` names one. It reads in pages and takes no lock, so appends go on meanwhile.
 */
export const prepareVerification = service(
  'audit',
  async ({ db, share, sealKeys }: Store, who, input: unknown) => {
    const { tenant, seals, public_keys, signed_tools } = parseInput(PrepareVerificationInput, input);
    const scope =
      who.kind === 'person' ? who.tenantId : tenant && (await operatorOf(db, { tenant })).tenantId;
    const foreign = seals.find(({ tenant_id }) => scope && tenant_id !== scope);
    if (foreign)
      throw new GateError(
        'invalid_request',
        `Seal ${foreign.number} is of "${foreign.tenant_id}", and this checks "${scope}".`,
      );
    const publicKeys = public_keys.length > 0 ? public_keys : sealKeys.publicKeys();
    const stages = {
      streams: checkStreams,
      // Before the runs, whose references are worked out from it.
      configuration: checkConfigVersions,
      events: checkLog,
      removals: checkRemovals,
      seals: (check: Verification) => checkSeals(check, { publicKeys, seals }),
      tallies: checkTallies,
      administration: checkAdminTables,
    };
    return (onProgress?: (progress: Progress) => void): Promise<VerifyReport> =>
      share.heavy(scope ?? '', async (pause) => {
        const check = new Verification(db, scope, async (progress) => {
          onProgress?.(progress);
          await pause();
        });
        check.signedTools = signed_tools;
        for (const [stage, run] of Object.entries(stages)) {
          check.stage = stage;
          await run(check);
          await excuseRemoved(check);
        }
        return check.report(public_keys.length > 0 ? 'given' : publicKeys.length > 0 ? 'own' : 'none');
      });
  },
);

export const verifyStore = service(
  'audit',
  async (store: Store, who, input: unknown = {}): Promise<VerifyReport> => {
    return (await prepareVerification(store, who, input))();
  },
);
