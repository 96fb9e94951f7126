import { z } from 'zod';
import { GateError } from '@/lib/core/errors';
import { parseInput } from '@/lib/core/parse-input';
import { AUTONOMY_LEVELS, type AutonomyLevel } from '@/lib/core/vocabulary';
import { id, searchText } from '@/lib/core/wire';
import type { Subject } from '@/lib/domain/autonomy/lowering';
import { toolName } from '@/lib/domain/config/fields';
import { actorOf, authorise, type Staff } from '@/lib/domain/permissions';
import { changeTenant } from '@/lib/log/change-tenant';
import { storeLevel } from '@/lib/runtime/autonomy';
import type { Gate } from '@/lib/runtime/gate';

export const SetAutonomy = z.strictObject({
  context: id,
  agent: id,
  tool: toolName,
  level: z.enum(AUTONOMY_LEVELS),
  /** The level that the admin saw. If it has moved since, nothing changes. */
  from: z.enum(AUTONOMY_LEVELS).optional(),
  reason: searchText.trim().min(1),
});

/** The only way up. The count of rejections and bad spot checks starts again. */
export async function setAutonomy(
  gate: Gate,
  who: Staff,
  input: unknown,
): Promise<Subject & { level: AutonomyLevel }> {
  authorise(who, 'configure');
  const { level, from: seen, reason, ...subject } = parseInput(SetAutonomy, input);
  const { tenantId } = who;
  const { keys, policy } = await gate.authorities.current(tenantId);
  const known =
    policy.tools.has(subject.tool) &&
    [...keys.values()].some(({ context, agent }) => context === subject.context && agent === subject.agent);

  return changeTenant(gate, { tenantId, actor: actorOf(who) }, async (tx, now) => {
    const row = await tx.autonomy.findFirst({ where: { tenant_id: tenantId, ...subject } });
    if (!row && !known) {
      throw new GateError(
        'not_found',
        `Context "${subject.context}" has no agent "${subject.agent}", or there is no tool "${subject.tool}".`,
      );
    }
    const from = (row?.level ?? 'runs_alone') as AutonomyLevel;
    if (seen && seen !== from)
      throw new GateError('config_conflict', `The level is now ${from}. Look at it again.`, { level: from });
    const value = { ...subject, level };
    if (from === level) return { events: [], value };
    await storeLevel(tx, tenantId, subject, level, now);
    return {
      events: [
        { event_type: 'autonomy_changed', payload: { ...subject, from, to: level, cause: 'admin', reason } },
      ],
      value,
    };
  });
}
