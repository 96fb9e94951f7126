import { afterAll, beforeAll, expect, test } from 'vitest';
import { browseCalls } from '@/lib/services/audit/search-calls';
import { getCard } from '@/lib/services/review/get-card';
import { getConversation } from '@/lib/services/runs/get-conversation';
import { getTimelineStep } from '@/lib/services/runs/get-timeline-step';
import { listTimelineSteps } from '@/lib/services/runs/list-timeline';
import { startGate } from '../../support/gate';

const IBAN = 'DE00123456780000111122';

let node;
beforeAll(async () => void (node = await startGate()));
afterAll(() => node.close());

test('a sensitive field is shown to auditors and to whoever is asked, and to nobody else by any way', async () => {
  const tenant = await node.tenant({
    tools: [
      {
        tool: 'pay',
        risk_level: 'high',
        sensitive: ['iban'],
        reference: 'params.iban',
        side_effects: ['Pays {{params.iban}}'],
        approval_policy: { groups: ['finance'] },
        executor: { kind: 'agent' },
      },
    ],
    contexts: [{ name: 'prod', allowed_tools: ['pay'] }],
  });
  const { http } = await tenant.agent('prod');
  await http.post('/runs', { run_id: 'r', goal: `Pay ${IBAN}` });
  await http.post('/runs/r/records', {
    step_id: 'm',
    type: 'model',
    name: 'scripted',
    input: { prompt: IBAN },
    output: IBAN,
  });
  const call = {
    step_id: 's',
    tool: 'pay',
    params: { iban: IBAN, sum: 12_345 },
    reason: `${IBAN} is on the invoice`,
  };
  const { approval_id } = (await http.post('/runs/r/calls', call)).body;

  async function seenBy({ who, http: api }) {
    const paths = [
      '/runs',
      '/runs/r',
      '/runs/r/events',
      '/runs/r/bundle',
      '/runs/r/compare/r',
      '/approvals',
      `/approvals/${approval_id}`,
      '/audit/calls',
      '/audit/calls/r/s',
    ];
    return JSON.stringify([
      await Promise.all(paths.map(async (path) => (await api.get(path)).body)),
      await getCard(node.gate, who, approval_id),
      await getConversation(node.gate, who, 'r', {}),
      await listTimelineSteps(node.gate, who, 'r', { seqs: '2,3' }),
      await Promise.all(['m', 's'].map((step) => getTimelineStep(node.gate, who, 'r', step))),
    ]);
  }
  for (const role of ['admin', 'approver']) {
    const seen = await seenBy(await tenant.person(`${role}@example.com`, [role]));
    expect(seen).toContain('12345');
    expect(seen).not.toContain(IBAN);
  }
  expect(await seenBy(await tenant.person('auditor@example.com', ['auditor']))).toContain(IBAN);
  const auditRowOf = async (role) =>
    (await browseCalls(node.gate, (await tenant.person(`${role}-2@example.com`, [role])).who, {})).items[0];
  expect((await auditRowOf('auditor')).summary).toBe(`Pays ${IBAN}`);
  expect((await auditRowOf('admin')).summary).toMatch(/^Pays •+$/);
  expect(await seenBy(await tenant.person('finance@example.com', ['approver'], ['finance']))).toContain(IBAN);
});
