import { GateError } from '@/lib/core/errors';
import type { Transaction } from '@/lib/db/database';
import type { ConfigChange } from '@/lib/db/generated/client';
import type { Review } from '@/lib/domain/admin-events';
import { actorOf, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import type { ConfigSource } from '@/lib/log/config-versions';
import type { Gate } from '@/lib/runtime/gate';
import { keepingAdmins } from '@/lib/services/people/member';
import { confirmPasskey, witnessOf } from '@/lib/services/people/passkeys/confirm';
import { service } from '@/lib/services/service';
import { applicableEdit, applyAccess } from './access';
import { askForDefinitions, draftOf, planEdits } from './assess';
import { changeConfig } from './change-config';
import { ACCESS, describeAccess, PASSKEY } from './hold-change';
import {
  type Change,
  closeChange,
  configInForce,
  editsOf,
  isSoleAdmin,
  loadWaitingChange,
  presentChange,
} from './load-change';
import { storeDraft } from './submit';

/** Puts a waiting change in force, if what it edits is still as its author saw it. */
export const confirmChange = service(
  'configure',
  async (gate, who, changeId: string, assertion?: unknown): Promise<Change> => {
    const { prisma } = gate.db;
    const waiting = await loadWaitingChange(prisma, who, changeId);
    if (waiting.source === ACCESS) return confirmAccess(gate, who, changeId);
    if (waiting.source === PASSKEY) return confirmEnrolment(gate, who, changeId, assertion);
    const diff = editsOf(waiting);
    const seen = await configInForce(prisma, who.tenantId);
    const answered = await askForDefinitions(gate, seen, draftOf(seen, diff), who.kind === 'operator');

    const change = { tenantId: who.tenantId, actor: actorOf(who) };
    return changeConfig(
      gate,
      change,
      async (current, store) => {
        // If it has been confirmed meanwhile, that is the reason to give, and not the conflict with itself.
        await loadWaitingChange(store, who, changeId);
        return planEdits(current, diff, answered);
      },
      async (tx, now, { current, draft, assessment }) => {
        const row = await loadWaitingChange(tx, who, changeId);
        const by = await standing(tx, who, row, assessment.waits_for);
        const review = { by, change_id: row.change_id, proposed_by: row.proposed_by };
        const events = await storeDraft(
          tx,
          { gate, who, current, draft, assessment, source: row.source as ConfigSource, now },
          review,
        );
        const closed = await closeChange(tx, row, who, {
          status: 'applied',
          closed_at: now,
          version: current.version + 1,
        });
        return { events, value: presentChange(who, closed) };
      },
    );
  },
);

function confirmAccess(gate: Gate, who: Staff, changeId: string): Promise<Change> {
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
    const row = await loadWaitingChange(tx, who, changeId);
    const { change_id, proposed_by } = row;
    const by = await standing(tx, who, row);
    const edit = await applicableEdit(tx, row);
    const events = await keepingAdmins(tx, who, () => applyAccess(tx, now, row, edit));
    const review = { by, change_id, proposed_by, widens: [describeAccess(edit)] };
    const closed = await closeChange(tx, row, who, { status: 'applied', closed_at: now });
    return {
      events: [{ event_type: 'change_confirmed', payload: { change_id, review } }, ...events],
      value: presentChange(who, closed),
    };
  });
}

async function confirmEnrolment(
  gate: Gate,
  who: Staff,
  changeId: string,
  assertion: unknown,
): Promise<Change> {
  const witness = await witnessOf(gate, who, changeId, assertion);
  const { signer } = await gate.sealKeys.current();
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
    const row = await loadWaitingChange(tx, who, changeId);
    const { change_id, proposed_by } = row;
    const review = {
      by: await standing(tx, who, row),
      change_id,
      proposed_by,
      widens: [`passkey of ${proposed_by}`],
    };
    const confirmed = await confirmPasskey(tx, now, row, { ...witness, signer });
    const closed = await closeChange(tx, row, who, { status: 'applied', closed_at: now });
    return {
      events: [{ event_type: 'change_confirmed', payload: { change_id, review } }, confirmed],
      value: presentChange(who, closed),
    };
  });
}

async function standing(
  tx: Transaction,
  who: Staff,
  row: ConfigChange,
  waitsFor?: string,
): Promise<Review['by']> {
  if (who.kind === 'operator') return 'operator';
  if (waitsFor === 'operator') {
    const message = `This change starts a program on the gate’s host. The operator allows it with: trisluice change confirm ${row.change_id}`;
    throw new GateError('forbidden', message);
  }
  if (who.userId !== row.proposer_id) return 'second_admin';
  if (await isSoleAdmin(tx, who)) return 'sole_admin';
  throw new GateError(
    'not_eligible',
    'You proposed this change, so another admin or the operator must confirm it.',
  );
}

/** By its own author, this withdraws the change. */
export const rejectChange = service('configure', async (gate, who, changeId: string): Promise<Change> => {
  return changeTenant(gate, { tenantId: who.tenantId, actor: actorOf(who) }, async (tx, now) => {
    const row = await loadWaitingChange(tx, who, changeId);
    const status = who.kind === 'person' && who.userId === row.proposer_id ? 'withdrawn' : 'rejected';
    const closed = await closeChange(tx, row, who, { status, closed_at: now });
    return {
      events: [{ event_type: 'change_closed', payload: { change_id: row.change_id, status } }],
      value: presentChange(who, closed),
    };
  });
});
