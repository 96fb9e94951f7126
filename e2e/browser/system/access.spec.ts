import { ACCESS } from '../../support/access-table';
import { expect, tenantOn, test } from '../../support/browser';
import { entryPoints, sessionCookie } from '../../support/entry-points';
import { httpAs } from '../../support/http';
import { startChangeling } from '../../support/mcp-changeling';

/** In the tenant's content, and in no address: an answer that holds it has shown what is theirs. */
const MARK = 'private-3f9a';
const SECRET = 'planted-credential-81c2';
const STAFF = ['approver', 'auditor', 'admin'];

test('every entry point has a row in the access table, and every row an entry point', () => {
  expect(
    entryPoints()
      .map(({ name }) => name)
      .sort(),
  ).toEqual([...ACCESS.keys()].sort());
});

async function callerOf(server, tenant, name, roles) {
  const account = await tenant.person(name, roles);
  const token = await tenant.token(account);
  const headers = { authorization: `Bearer ${token}`, cookie: await sessionCookie(server.url, account) };
  return { headers, http: httpAs(server.url, token) };
}

/** One of everything that an address can name, with the arguments that name them. */
async function furnish(tenant, admin, target) {
  target.on('/pay', ({ headers }) => ({ echoed: headers.authorization }));
  const executor = { kind: 'http', url: `${target.url}/pay`, credential: 'bank' };
  await admin.post('/credentials', { name: 'bank', value: SECRET });
  const agent = await tenant.agent('desk', `agent-${MARK}`);
  await agent.http.post('/runs', { run_id: 'run', goal: MARK });
  const call = async (step_id, tool) =>
    (
      await agent.http.post('/runs/run/calls?wait=' + (tool === 'pay' ? 0 : 30), {
        step_id,
        tool,
        params: { note: MARK },
      })
    ).body;
  const [{ operation_id }, { approval_id, action_hash }] = [
    await call('sent', 'send'),
    await call('step', 'pay'),
  ];
  await agent.http.post('/runs/run/questions', { step_id: 'question', question: MARK });
  const content = { name: MARK, started_at: new Date().toISOString() };
  await agent.http.post('/runs/run/incident', { step_id: 'alert', part: 'alert', content });
  const email = 'spare@example.com';
  await admin.post('/users', { email, roles: ['auditor'] });
  for (const { body } of [
    await admin.post('/invitations', { email: 'invited@example.com', roles: ['auditor'] }),
    await admin.post('/sso-rules', { provider_group: 'staff', roles: ['auditor'], groups: [MARK] }),
  ])
    await admin.post(`/changes/${body.waiting.change_id}/confirm`);
  await admin.post('/channels', {
    name: 'chat',
    kind: 'slack',
    url: `${target.url}/${SECRET}`,
    groups: [MARK],
  });
  const { version } = (await admin.get('/config')).body;
  const edits = [{ kind: 'tool', name: 'pay', value: { tool: 'pay', risk_level: 'medium', executor } }];
  const events = (await admin.get('/runs/run/events')).body.items;
  const result = { name: 'case', run_id: 'run', verdict: 'failed', passed: 0, failed: 1, inconclusive: 0 };
  await admin.post('/suites/suite/cases', { name: 'case', run_id: 'run', checks: { ignore_params: [MARK] } });
  await admin.post('/suites/suite/reports', { label: MARK, cases: [result] });
  const ids = {
    reports: '1',
    cases: 'case',
    approvals: approval_id,
    card: approval_id,
    operations: operation_id,
    questions: 'question',
    users: email,
    changes: (await admin.post('/changes', { base_version: version, edits })).body.change_id,
    tokens: (await admin.post('/tokens', {})).body.id,
    keys: (await admin.post('/keys', { context: 'desk', agent: 'spare' })).body.id,
    originals: events.find(({ step_id }) => step_id === 'step').payload.params_digest,
    tools: 'pay',
    contexts: 'desk',
    servers: 'up',
    credentials: 'bank',
    channels: 'chat',
    new: 'tool',
    auth: 'csrf',
    invitations: 'invited@example.com',
    'sso-rules': 'staff',
  };
  const whole = {
    '/runs/:run/calls/:step/result': '/runs/run/calls/sent/result',
    '/runs/:run/compare/:other': '/runs/run/compare/run',
    '/suites/[suite]/reports/[report]': '/suites/suite/reports/1?case=case',
    '/api/console/find': '/api/console/find?q=private',
    '/inbox/batch': '/inbox/batch?tool=pay&agent=spare&context=desk',
    '/api/console/runs/[run]/events': '/api/console/runs/run/events?from=1&to=9',
    '/api/console/runs/[run]/steps': '/api/console/runs/run/steps?seqs=2',
  };
  const fill = (path) =>
    whole[path] ??
    path.replace(
      /(?<=([\w-]+)\/)(?::(\w+)|\[\.*(\w+)\])|\[step\]/g,
      (_, parent, a, b) => ids[parent] ?? a ?? b ?? 'step',
    );
  const form = (fields) =>
    Object.entries(fields).reduce(
      (data, [name, value]) => (data.set(name, String(value)), data),
      new FormData(),
    );
  const [reason, decision] = [
    { reason: 'Because.' },
    { kind: 'reject', action_hash, reason: 'No.', then: 'replan' },
  ];
  const args = {
    'POST /approvals/:id/decisions': [decision],
    'POST /operations/:id/resolve': [{ outcome: 'applied', ...reason }],
    'POST /runs/:run/questions/:step/answer': [{ answer: 'Yes.' }],
    'POST /runs/:run/calls': [{ step_id: 'more', tool: 'send', params: {} }],
    'POST /runs/:run/finish': [{ status: 'completed' }],
    'POST /operations/:id/rollback': [reason],
    'POST /operations/:id/close-task': [reason],
    'POST /incidents/:run/label': [{ cause: 'other' }],
    firstCallAction: [ids.keys],
    testChannelAction: ['chat'],
    removeChannelAction: [form({ name: 'chat' })],
    lookAgainAction: [operation_id],
    rollBackAction: [form({ operation_id, ...reason })],
    closeTaskAction: [form({ operation_id, ...reason })],
    labelIncidentAction: [form({ run_id: 'run', cause: 'other' })],
    decideAction: [approval_id, JSON.stringify(decision)],
    previewEditAction: [approval_id, '{}'],
    askAgainAction: [approval_id],
    decideBatchAction: ['{}'],
    answerQuestionAction: ['run', 'question', { answer: 'Yes.' }],
    'POST /runs/:run/rating': [{ verdict: 'good' }],
    getTurnSettingAction: ['run', 'step'],
    askTurnAgainAction: ['run', 'step', {}],
    rateRunAction: ['run', { verdict: 'good' }],
    'POST /suites/:suite/cases': [{ name: 'more', run_id: 'run' }],
    'POST /suites/:suite/reports/:report/attempts': [{ name: 'case', faults: [] }],
    saveCaseAction: ['suite', { name: 'more', run_id: 'run' }],
    removeCaseAction: ['suite', 'case'],
    askCaseTurnAction: ['suite', 'case', 'step', {}],
    removeSuiteAction: ['suite'],
    releaseKeyAction: ['run'],
    cancelRunAction: ['run'],
    liftRejectionAction: ['run', 'step', reason],
    reviewSpotCheckAction: ['run', 'sent', { verdict: 'fine' }],
    resolveOperationAction: [operation_id, { outcome: 'applied', ...reason }],
    eraseAction: ['run', { digests: [ids.originals], ...reason }],
    registerToolAction: ['apr_none', 'read'],
    proposeChangeAction: ['{}'],
    confirmChangeAction: [ids.changes],
    rejectChangeAction: [ids.changes],
    planRegistrationAction: ['up', { tools: [{ name: 'peek' }] }],
    planAcceptanceAction: ['up', 'digest'],
    switchTenantAction: [tenant.id],
    tryCallAction: [form({ tool: 'pay', context: 'desk' })],
    removeMemberAction: [form({ email })],
    revokeTokenAction: [form({ id: ids.tokens })],
    removePasskeyAction: [form({ id: 'none' })],
    revokeKeyAction: [form({ id: ids.keys })],
    revokeCredentialAction: [form({ name: 'bank' })],
  };
  expect(Object.values(ids)).not.toContain(undefined);
  return { agent, fill, argsOf: (name) => args[name] ?? (name.endsWith('Action') ? [new FormData()] : []) };
}

/** A page that streams has sent its 200 before it knows, and an action always answers 200. */
async function outcomeOf(response) {
  const text = await response.text();
  const says = (pattern) => response.status === 200 && pattern.test(text);
  const toSignIn = response.headers.get('location')?.startsWith('/sign-in');
  if ([401, 403].includes(response.status) || toSignIn) return { text, outcome: 'refused' };
  if (says(/NEXT_HTTP_ERROR_FALLBACK;403|"ok":false,"code":"(forbidden|unauthenticated|not_eligible)"/))
    return { text, outcome: 'refused' };
  if (response.status >= 500 || says(/"ok":false,"code":"internal"|\d+:E\{\\?"digest\\?":\\?"\d/))
    return { text, outcome: 'broken' };
  return {
    text,
    outcome:
      response.status >= 400 || says(/NEXT_HTTP_ERROR_FALLBACK;404|"ok":false/) ? 'declined' : 'served',
  };
}

test('each entry point serves its audience, and nobody else', async ({ server, tenant, target }) => {
  const upstream = await startChangeling({ peek: { description: MARK } });
  const executor = { kind: 'http', url: `${target.url}/pay`, credential: 'bank' };
  await tenant.apply({
    servers: [{ name: 'up', url: upstream.url }],
    tools: [
      { tool: 'pay', description: MARK, executor },
      { tool: 'send', risk_level: 'low', reversible: 'full', executor },
    ],
    contexts: [
      {
        name: 'desk',
        environment: 'prod',
        allowed_tools: ['*'],
        network_egress: { allow: [target.host] },
        models: { openai: { url: target.url }, anthropic: { url: target.url } },
      },
    ],
  });
  const other = tenantOn(server);
  await other.apply({ contexts: [{ name: 'theirs' }] });
  const [approver, auditor, admin, outsider] = await Promise.all([
    ...STAFF.map((role) => callerOf(server, tenant, role, [role])),
    callerOf(server, other, 'outsider', STAFF),
  ]);
  const { agent, fill, argsOf } = await furnish(tenant, admin.http, target);
  const bearer = ({ key }) => ({ headers: { authorization: `Bearer ${key}` } });
  const members = { approver, auditor, admin, agent: bearer(agent), 'signed out': { headers: {} } };
  const strangers = {
    'another tenant': outsider,
    'another tenant’s agent': bearer(await other.agent('theirs')),
  };

  const wrong: string[] = [];
  async function ask(entry, who, { headers }, holds) {
    const { text, outcome } = await outcomeOf(
      await entry.send(server.url, headers, fill, argsOf(entry.name)),
    );
    if (outcome === 'broken' || !holds(outcome, text) || text.includes(SECRET))
      wrong.push(`${entry.name} as ${who}: ${outcome}`);
  }
  const admits = (entry, who) => ACCESS.get(entry.name)?.some((each) => each === who || each === 'anyone');
  const record = async () => [
    (await admin.http.get('/audit/administration')).body,
    (await admin.http.get('/runs/run/events')).body,
    target.effects.length,
  ];
  const entries = entryPoints();

  const before = await record();
  for (const entry of entries) {
    for (const [who, caller] of Object.entries(members)) {
      if (!admits(entry, who))
        await ask(entry, who, caller, (outcome, text) => outcome === 'refused' && !text.includes(MARK));
    }
    const namesOurs =
      /[:[](?!kind|\.)/.test(entry.name) ||
      (entry.name.endsWith('Action') && !(argsOf(entry.name)[0] instanceof FormData));
    for (const [who, caller] of Object.entries(strangers)) {
      await ask(
        entry,
        who,
        caller,
        (outcome, text) => !text.includes(MARK) && !(namesOurs && outcome === 'served'),
      );
    }
  }
  expect(await record()).toEqual(before);

  // Reads come first, and must be served: that shows that the ids which the others were refused are real.
  const isRead = ({ name }) => /^(GET |\/)/.test(name);
  for (const entry of [...entries.filter(isRead), ...entries.filter((each) => !isRead(each))]) {
    for (const [who, caller] of Object.entries(members)) {
      if (admits(entry, who))
        await ask(entry, who, caller, (outcome) =>
          isRead(entry) ? outcome === 'served' : outcome !== 'refused' || admits(entry, 'anyone'),
        );
    }
  }
  await upstream.close();
  expect(wrong).toEqual([]);
  expect(target.effects[0].headers.authorization).toBe(`Bearer ${SECRET}`);
  expect(JSON.stringify(server.output)).not.toContain(SECRET);
});
