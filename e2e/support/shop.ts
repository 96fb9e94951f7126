import { afterAll, beforeAll, beforeEach } from 'vitest';
import { type NodeOptions, startGate } from './gate';
import { startTarget } from './target';

/** A configuration with one tool of each kind that the call tests need. `changes` is merged into its tools by name. */
export function shopConfig(target, changes = {}, context = {}) {
  const post = (path, more = {}) => ({ kind: 'http', method: 'POST', url: `${target.url}${path}`, ...more });
  const tools = {
    look: {
      action: 'read',
      risk_level: 'low',
      executor: { kind: 'http', method: 'GET', url: `${target.url}/look` },
    },
    note: { risk_level: 'low', reversible: 'full', executor: post('/note') },
    pay: {
      risk_level: 'high',
      reversible: 'partial',
      param_constraints: { amount: { max: 5000 } },
      rules: [{ when: 'params.amount > 2000', then: 'require_approval', approvers: 2 }],
      approval_policy: { on_reject: 'replan' },
      executor: post('/pay'),
    },
    wipe: { risk_level: 'high', executor: post('/wipe') },
    local: { risk_level: 'low', reversible: 'full', executor: { kind: 'agent', timeout_seconds: 60 } },
    local_held: { risk_level: 'high', executor: { kind: 'agent', timeout_seconds: 60 } },
  };
  return {
    tools: Object.entries(tools).map(([tool, spec]) => ({ tool, ...spec, ...changes[tool] })),
    contexts: [
      {
        name: 'shop',
        environment: 'prod',
        allowed_tools: ['*'],
        network_egress: { allow: [target.host] },
        ...context,
      },
    ],
  };
}

/** A new tenant with that configuration, an open run, two approvers, an auditor, and a target of its own. */
export async function openShop(node, target, changes = {}, context = {}) {
  const tenant = await node.tenant(shopConfig(target, changes, context));
  const first = await tenant.person('first@example.test', ['approver']);
  const second = await tenant.person('second@example.test', ['approver']);
  const auditor = await tenant.person('auditor@example.test', ['auditor']);
  const agent = await tenant.agent('shop');
  await agent.http.post('/runs', { run_id: 'r' });

  const call = async (step_id, tool, params = {}, { wait = 0, run = 'r', ...more } = {}) =>
    (await agent.http.post(`/runs/${run}/calls?wait=${wait}`, { step_id, tool, params, ...more })).body;
  return {
    tenant,
    first,
    second,
    auditor,
    agent,
    target,
    call,
    reconfigure: (next, nextContext = context) => tenant.apply(shopConfig(target, next, nextContext)),
    settled: async (step, run = 'r') => (await agent.http.get(`/runs/${run}/calls/${step}?wait=30`)).body,
    read: async (step, run = 'r') => (await agent.http.get(`/runs/${run}/calls/${step}`)).body,
    decide: (person, { approval_id, action_hash }, kind = 'approve', more = {}) =>
      person.http.post(`/approvals/${approval_id}/decisions`, { kind, action_hash, ...more }),
    pending: async () => (await auditor.http.get('/approvals?status=pending')).body.items,
    events: async (run = 'r') => (await auditor.http.get(`/runs/${run}/events?limit=500`)).body.items,
  };
}

/** One gate for the file, and a new target for each test. */
export function useShop(options: NodeOptions = {}) {
  let node, target;
  beforeAll(async () => void (node = await startGate(options)));
  afterAll(() => node.close());
  beforeEach(async () => {
    target = await startTarget();
    return () => target.close();
  });
  return {
    get node() {
      return node;
    },
    open: (changes = {}, context = {}) => openShop(node, target, changes, context),
    passMinutes: (minutes) => node.gate.clock.shift(minutes * 60_000),
  };
}
