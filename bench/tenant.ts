import assert from 'node:assert/strict';
import { destination, pino } from 'pino';
import { openDatabase } from '@/lib/db/open';
import { openGate } from '@/lib/runtime/due-work';
import { closeGate, createGate, type Gate } from '@/lib/runtime/gate';
import { applyConfig } from '@/lib/services/config/apply-config';
import { addUser } from '@/lib/services/people/add-user';
import { createKey } from '@/lib/services/people/create-key';
import { readProofSettings } from '@/lib/settings/proof';
import type { AnyStore } from './scratch';

export const TENANT = 'bench';
export const OPERATOR = { kind: 'operator', tenantId: TENANT } as const;
export const PERSON = { email: 'staff@example.test', password: 'a password for the benchmark' };

/** They differ only in name. */
export const TOOLS = ['pay', 'refund', 'credit', 'transfer', 'deposit'];

/** A call asks a person above this amount. */
export const HELD_ABOVE = 5_000;

export const SPEC = {
  action: 'write',
  risk_level: 'low',
  reversible: 'full',
  input_schema: {
    type: 'object',
    required: ['id', 'to', 'amount', 'currency'],
    additionalProperties: false,
    properties: {
      id: { type: 'string' },
      to: { type: 'string', maxLength: 200 },
      amount: { type: 'integer', minimum: 1 },
      currency: { type: 'string' },
      tags: { type: 'array', items: { type: 'string' } },
      memo: { type: 'string' },
    },
  },
  param_constraints: { amount: { max: 100_000 }, currency: { one_of: ['EUR', 'USD'] } },
  rules: [{ when: `params.amount > ${HELD_ABOVE}`, then: 'require_approval' }],
  approval_policy: { sla_minutes: 1440 },
  side_effects: ['Pays {{params.amount}} {{params.currency}} to {{params.to}}'],
  executor: { kind: 'agent', timeout_seconds: 60 },
};

/** A node in this process, with no due work until that is started. */
export async function openNode({ url, dataDir }: AnyStore) {
  const logger = pino({ level: 'warn' }, destination(2));
  const db = await openDatabase({ url, dataDir, logger });
  const gate = createGate(db, logger, 'http://127.0.0.1', dataDir, readProofSettings({}));
  await openGate(gate);
  return { gate, close: () => closeGate(gate).then(db.close) };
}

/** The tools, the agents with their keys, and one person who has every role. */
export async function setUpTenant(gate: Gate, agentCount = 4) {
  const contexts = [{ name: 'payments', environment: 'prod', allowed_tools: TOOLS }];
  const text = JSON.stringify({ tenant: TENANT, tools: TOOLS.map((tool) => ({ tool, ...SPEC })), contexts });
  await applyConfig(gate, OPERATOR, { text, file_name: 'bench.json' });
  await addUser(gate, OPERATOR, { ...PERSON, roles: ['admin', 'approver', 'auditor'] });

  const agents = [];
  for (let n = 1; n <= agentCount; n++) {
    const { id, key } = await createKey(gate, OPERATOR, { context: 'payments', agent: `clerk-${n}` });
    const agent = (await gate.authorities.current(TENANT)).keys.get(id);
    assert(agent);
    agents.push({ key, agent });
  }
  const [person] = (await gate.authorities.current(TENANT)).people.values();
  assert(person);
  return { agents, person };
}
