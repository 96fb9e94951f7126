import { REDIRECT, registeredApp } from '../app';
import { addedPasskey } from '../passkeys';
import { mcp2025 } from './mcp-requests';
import { type Asking, onWire, send } from './send';
import type { World } from './world';

const PARAMS = { amount: 5, payee: 'Ada', tags: ['a', 1] };
const HOLDING = { roles: ['approver'], groups: ['ops'] };
const reason = 'Because.';

const evidence = ['s'];
const argument = { text: 'It is full.', evidence };
export const INCIDENT = {
  alert: {
    name: 'DiskFull',
    summary: 'Full.',
    resource: 'a',
    started_at: '2026-01-05T09:00:00Z',
    labels: { a: 'b' },
  },
  evidence: {
    evidence,
    notes: ['98%'],
    charts: [{ title: 'Use', unit: '%', series: [{ name: 'a', points: [[1, 2]] }] }],
  },
  diagnosis: {
    cause: 'logs',
    needs: ['More.'],
    hypotheses: [{ cause: 'logs', status: 'open', for: [argument], against: [argument] }],
  },
  plan: { summary: 'Rotate.', tool: 'note', params: { a: 1 }, evidence },
};

const LISTS = `/approvals /runs /operations /incidents /incident-figures /questions /spot-checks /autonomy /autonomy/changes /grants /absences
  /dashboard /dashboard/review-quality /dashboard/replays /alerts /alert-rules /channels /deliveries /readiness /seals
  /events /seal-keys /audit/calls /audit/export /audit/tools /audit/administration /stops /suites /changes /config /config/policy /config/tools
  /config/retired-tools /config/contexts /config/matrix /servers /credentials /users /tokens /passkeys /keys /invitations /sso-rules
  /retention /legal-holds
  /api/health /api/metrics /openapi.json /docs /api/oauth/client.json /.well-known/oauth-protected-resource
  /.well-known/oauth-protected-resource/api/mcp /.well-known/oauth-authorization-server`;

/** For each route, what makes a request that succeeds, with whatever it needs made anew. */
export function validRequests(world: World): Record<string, () => Asking | Promise<Asking>> {
  const { post, get, fresh, newRun, call, unknownCall, version, target, upstream, config } = world;
  const by =
    (as) =>
    (at?, body?, more = {}): Asking => ({ as, at, body, ...more });
  const [agent, approver, auditor, admin, operator] = [
    'agent',
    'approver',
    'auditor',
    'admin',
    'operator',
  ].map(by);
  const inTurn = (...items) => {
    let turn = 0;
    return () => structuredClone(items[turn++ % items.length]);
  };
  const once = (make) => {
    let made;
    return () => (made ??= make());
  };

  const email = () => `${fresh('p')}@example.test`;
  const member = async () => (await post('operator', '/users', { ...HOLDING, email: email() })).email;
  async function asApp(fieldsOf): Promise<Asking> {
    const app = await registeredApp(world.node);
    const { who } = await world.tenant.person(email(), ['admin']);
    const body = { client_id: app.client.client_id, ...fieldsOf(await app.connect(who, 'shop')) };
    return { as: 'app', form: true, body };
  }
  const checks = {
    ...{ steps: { s: 'optional' }, ignore_params: ['payee'], max: { turns: 3 } },
    ...{ must_call: [{ tool: 'note', when: 'params.amount > 1' }], checks: [{ that: 'output == null' }] },
    never_call: [{ tool: 'pay' }],
  };
  const saving = async () =>
    operator({ suite: fresh('s') }, { name: 'a', run_id: (await done()).run_id, checks });
  const reportOn = ({ run_id }) => ({
    label: 'Mended.',
    cases: [{ name: 'a', run_id, verdict: 'failed', passed: 1, failed: 1, inconclusive: 0, fault: 'check' }],
  });
  async function newSuite() {
    const { at, body } = await saving();
    await post('operator', `/suites/${at.suite}/cases`, body);
    await post('operator', `/suites/${at.suite}/reports`, reportOn(body));
    return at;
  }
  const suite = once(newSuite);
  const side = {
    acts: [{ kind: 'write', name: 'note', step_id: 's', content: { params: PARAMS, status: 'succeeded' } }],
    totals: {
      run_id: 'r',
      agent: 'a',
      status: 'completed',
      unrecorded: true,
      reads: 0,
      writes: 1,
      turns: 0,
      tokens: 0,
      duration_ms: 1,
    },
  };
  const record = { step_id: 'm', type: 'model', name: 'm-1', input: { prompt: 'Hi' } };
  const chat = { model: 'm-1', stream: false, max_tokens: 5, messages: [{ role: 'user', content: 'Hi' }] };
  const model = async () =>
    agent({}, chat, { headers: { 'trisluice-run': await newRun(), 'trisluice-step': 's' } });
  const models = async () =>
    agent({ model: 'm-1' }, undefined, { headers: { 'trisluice-run': await newRun() } });
  const channel = (name) => ({
    name,
    kind: 'webhook',
    url: `${target.url}/hook`,
    topics: ['alerts'],
    groups: ['ops'],
  });
  const server = (name) => ({ name, url: upstream.url, headers: { 'X-Team': fresh('t') } });
  const operation = ({ operation_id }) => ({ id: operation_id });
  const [nextTool, nextPart] = [
    inTurn('pay', 'note', 'local', 'turn', 'ship', 'look'),
    inTurn(...Object.keys(INCIDENT)),
  ];
  const nextDecision = inTurn(
    { kind: 'edit', params: PARAMS },
    { kind: 'approve' },
    { kind: 'reject', then: 'replan' },
  );
  const nextEdit = inTurn(
    ...config.tools.map((value) => ({
      kind: 'tool',
      name: value.tool,
      value: { ...value, description: 'New.' },
    })),
    { kind: 'context', name: 'shop', value: config.contexts[0] },
    { kind: 'server', name: 'up', value: config.servers[0] },
    {
      kind: 'definitions',
      name: 'up',
      value: { version: '1.0.0', tools: [{ name: 'ship', inputSchema: { type: 'object' } }] },
    },
  );
  const [held, done] = [once(() => call('pay')), once(() => call('turn'))];

  async function question() {
    const run = await newRun();
    await post('agent', `/runs/${run}/questions`, { step_id: 'q', question: 'Which?' });
    return { run, step: 'q' };
  }
  const given = { session_id: 'conversation', cwd: '/work', transcript_path: '/work/t.jsonl' };
  function hookUse() {
    const use = {
      hook_event_name: 'PreToolUse',
      tool_use_id: fresh('use'),
      tool_name: 'local',
      tool_input: {},
    };
    return agent(
      {},
      { input: { ...given, ...use }, host: 'desk', account: { reason: 'Why.', prompt: 'Go.' } },
    );
  }
  function hookEvent() {
    return agent(
      {},
      { input: { ...given, hook_event_name: 'UserPromptSubmit', prompt: 'Go.' }, host: 'desk' },
    );
  }
  async function incident(parts = ['alert']) {
    const { run_id: run } = await call('look');
    for (const part of parts)
      await post('agent', `/runs/${run}/incident`, { step_id: part, part, content: INCIDENT[part] });
    return { run };
  }
  async function decided(made, kind, more = {}) {
    await post('approver', `/approvals/${made.approval_id}/decisions`, {
      kind,
      action_hash: made.action_hash,
      ...more,
    });
    return made;
  }
  async function waitingChange() {
    const name = fresh('c');
    const edits = [{ kind: 'context', name, value: { name, environment: 'prod', allowed_tools: ['note'] } }];
    return {
      id: (await post('colleague', '/changes', { base_version: await version(), edits, reason })).change_id,
    };
  }
  async function made(path, body, at) {
    await post('admin', path, body);
    return admin(at);
  }
  const ofRun = async () => auditor({ run: (await done()).run_id });

  return {
    'GET /tools': () => agent(),
    'POST /runs': async () => {
      const { run_id } = await done();
      const brief = { goal: 'Go.', env: { v: '1' }, on_behalf_of: 'Ada' };
      return agent(
        {},
        { run_id: fresh('r'), ...brief, parent_run_id: await newRun(), fork: { run_id, step_id: 's' } },
      );
    },
    'POST /runs/:run/finish': async () =>
      agent({ run: await newRun() }, { status: 'completed', output: { a: 'b' } }),
    'POST /runs/:run/calls': async () => {
      const account = { reason, suggested_params: { amount: 4 }, evidence, claim_id: 'c' };
      return agent((await call('local')).at, { step_id: 't', tool: nextTool(), params: PARAMS, ...account });
    },
    'GET /runs/:run/calls/:step': async () => agent((await done()).at),
    'GET /runs/:run/calls/:step/result': async () => agent((await done()).at),
    'POST /runs/:run/calls/:step/claim': async () => {
      const { at, params } = await call('local');
      return agent(at, { claim_id: 'c', params });
    },
    'POST /runs/:run/calls/:step/outcome': async () =>
      agent((await call('local', { claim_id: 'c' })).at, {
        claim_id: 'c',
        status: 'succeeded',
        result: { a: 'b', n: 1 },
      }),
    'POST /runs/:run/calls/:step/reply': async () => {
      const { at, approval_id } = await call('pay');
      const { questions } = await post('approver', `/approvals/${approval_id}/questions`, { text: 'Why?' });
      return agent(at, { question_id: questions[0].question_id, text: 'It is due.' });
    },
    'POST /runs/:run/calls/:step/cancel': async () => agent((await call('local')).at),
    'POST /runs/:run/questions': async () =>
      agent(
        { run: await newRun() },
        { step_id: 'q', question: 'Which?', choices: ['a', 'b'], free_text: true, timeout_minutes: 5 },
      ),
    'GET /runs/:run/questions/:step': once(async () => agent(await question())),
    'POST /runs/:run/records/find': async () => agent({ run: await newRun() }, record),
    'POST /runs/:run/records': async () =>
      agent(
        { run: await newRun() },
        { ...record, output: { text: 'Hello' }, input_tokens: 1, output_tokens: 2, duration_ms: 3 },
      ),
    'GET /runs/:run/resumption': async () => agent((await done()).at),
    'POST /runs/:run/incident': async () => {
      const part = nextPart();
      return agent(await incident(part === 'alert' ? [] : ['alert']), {
        step_id: 'i',
        part,
        content: INCIDENT[part],
      });
    },
    'POST /hooks/claude-code/use': hookUse,
    'POST /hooks/claude-code/event': hookEvent,
    'POST /hooks/codex/use': hookUse,
    'POST /hooks/codex/event': hookEvent,
    'POST /openai/chat/completions': model,
    'POST /openai/responses': model,
    'POST /openai/responses/compact': model,
    'POST /openai/responses/input_tokens': model,
    'GET /openai/models': models,
    'GET /openai/models/:model': models,
    'POST /anthropic/v1/messages': model,
    'POST /anthropic/v1/messages/count_tokens': model,
    'GET /anthropic/v1/models': models,
    'GET /anthropic/v1/models/:model': models,

    'POST /api/oauth/register': () => ({
      as: 'app',
      body: { client_name: 'Chat', redirect_uris: [REDIRECT] },
    }),
    'POST /api/oauth/token': () =>
      asApp(({ refresh_token }) => ({ grant_type: 'refresh_token', refresh_token })),
    'POST /api/oauth/revoke': () => asApp(({ access_token }) => ({ token: access_token })),

    'POST /approvals/:id/decisions': async () => {
      const { approval_id: id, action_hash } = await call('pay');
      return approver({ id }, { ...nextDecision(), action_hash, reason });
    },
    'POST /approvals/:id/comments': async () =>
      approver({ id: (await call('pay')).approval_id }, { text: '@admin is this right?' }),
    'POST /approvals/:id/looking': async () =>
      approver({ id: (await call('pay')).approval_id }, { looking: true }),
    'POST /approvals/:id/questions': async () =>
      approver({ id: (await call('pay')).approval_id }, { text: 'Why?' }),
    'POST /absence': () => approver({}, { until: new Date(Date.now() + 3_600_000).toISOString() }),
    'DELETE /absence': () => approver({}),
    'GET /approvals/:id/grant': async () => approver({ id: (await call('pay')).approval_id }),
    'DELETE /grants/:id': async () => {
      const { approval_id, action_hash } = await call('pay');
      const given = { kind: 'approve', action_hash, grant: { run: true } };
      return approver({
        id: (await post('approver', `/approvals/${approval_id}/decisions`, given)).grant_id,
      });
    },
    'POST /approvals/:id/ask-again': async () => {
      const stale = await call('pay');
      const moved = fresh('');
      target.on('/look', () => ({ value: 1, version: moved }));
      await decided(stale, 'approve');
      await get('agent', `/runs/${stale.run_id}/calls/s?wait=30`);
      return approver({ id: stale.approval_id });
    },
    'POST /runs/:run/calls/:step/lift-rejection': async () =>
      approver((await decided(await call('pay'), 'reject', { reason })).at, { reason }),
    'POST /runs/:run/release-key': async () => {
      const name = fresh('a');
      world.secrets[name] = (await world.tenant.agent('shop', name)).key;
      await send(
        world,
        onWire(world, 'POST /api/mcp', {
          ...mcp2025('tools/call', { name: 'pay', arguments: PARAMS }),
          as: name,
        }),
      );
      const [request] = (await get('admin', `/approvals?agent=${name}`)).items;
      await decided(request, 'reject', { reason, then: 'terminate' });
      return approver({ run: request.run_id });
    },
    'POST /runs/:run/questions/:step/answer': async () => approver(await question(), { answer: 'That.' }),
    'POST /runs/:run/calls/:step/spot-check': async () =>
      approver((await call('note')).at, { verdict: 'not_fine', reason }),
    'POST /operations/:id/resolve': async () =>
      approver(operation(await unknownCall()), { outcome: 'applied', reason }),
    'POST /operations/:id/look-again': async () => {
      const lost = await call('pay');
      target.on(`/pay/${lost.params.payee}`, (_request, response) => void response.destroy());
      target.on('/found', (_request, response) => response.writeHead(404).end());
      await decided(lost, 'approve');
      return approver(operation(await get('agent', `/runs/${lost.run_id}/calls/s?wait=30`)));
    },
    'POST /operations/:id/rollback': async () =>
      approver(operation(await call('turn')), { reason, again: false }),
    'POST /operations/:id/close-task': async () =>
      approver(operation(await world.callWithTask()), { reason }),
    'POST /incidents/:run/label': async () =>
      approver(await incident(), { cause: 'logs', needed_more_evidence: true }),
    'POST /alerts/:id/acknowledge': once(async () => approver({ id: (await world.alert()).id })),
    'POST /starts': () => approver({}, { context: 'shop', goal: 'Go.' }),
    'POST /stops': () => approver({}, { scope: 'agent', name: 'test-agent', reason }),

    'POST /runs/:run/replay': ofRun,
    'GET /runs/:run/compare/:other': async () =>
      auditor({ run: (await done()).run_id, other: await newRun() }),
    'POST /runs/:run/turns/:step/ask-again': async () => {
      const run = await newRun();
      await post('agent', `/runs/${run}/records`, record);
      return operator({ run, step: 'm' }, { system: 'Be brief.', model: 'm-2', provider: 'openai' });
    },
    'POST /runs/:run/rating': async () =>
      by('admin')({ run: await newRun() }, { verdict: 'bad', note: 'Paid twice.' }),
    'POST /suites/:suite/cases': saving,
    'GET /suites/:suite': async () => auditor(await suite()),
    'GET /suites/:suite/files': async () => auditor(await suite()),
    'GET /suites/:suite/reports': async () => auditor(await suite()),
    'POST /suites/:suite/reports': async () => operator({ suite: 'sent' }, reportOn(await done())),
    'POST /suites/:suite/reports/:report/attempts': async () =>
      operator(
        { ...(await suite()), report: 1 },
        { name: 'a', faults: [{ kind: 'check', tool: 'note', got: PARAMS }], side },
      ),
    'GET /suites/:suite/turns': async () => operator(await suite()),
    'POST /suites/:suite/cases/:name/turns/:step/ask-again': async () => {
      const [run_id, name] = [await newRun(), fresh('c')];
      await post('agent', `/runs/${run_id}/records`, record);
      await post('operator', '/suites/asked/cases', { name, run_id });
      return operator({ suite: 'asked', name, step: 'm' }, { add_to_system: 'Be brief.', model: 'm-2' });
    },
    'DELETE /suites/:suite': async () => operator(await newSuite()),
    'DELETE /suites/:suite/cases/:name': async () => operator({ ...(await newSuite()), name: 'a' }),
    'POST /runs/:run/proof': async () => ({ ...(await ofRun()), body: { seqs: [1, 2] } }),
    'POST /seals': () => auditor(),
    'POST /verify': once(async () => {
      const { token } = await world.node
        .tenant()
        .then((small) => small.person('auditor@example.test', ['auditor']));
      world.secrets.outsider = token;
      await post('outsider', '/seals');
      const keys = (await get('outsider', '/seal-keys')).items.map(({ public_key }) => public_key);
      return by('outsider')(
        {},
        { seals: (await get('outsider', '/seals')).items, public_keys: keys.slice(-1) },
      );
    }),
    'POST /config/tools/:name/try': () =>
      auditor({ name: nextTool() }, { context: 'shop', agent: 'bot', params: PARAMS }),

    'POST /runs/:run/legal-hold': async () => admin({ run: await newRun() }, { reason }),
    'POST /runs/:run/legal-hold/lift': async () => {
      const run = await newRun();
      await post('admin', `/runs/${run}/legal-hold`, { reason });
      return admin({ run }, { reason });
    },
    'POST /stops/lift': async () => {
      const stop = { scope: 'tool', name: 'note' };
      await post('admin', '/stops', { ...stop, reason });
      return admin({}, stop);
    },
    'POST /autonomy': async () => {
      const agent = fresh('a');
      await post('admin', '/keys', { context: 'shop', agent });
      return admin(
        {},
        { context: 'shop', agent, tool: 'pay', level: 'suspended', from: 'runs_alone', reason },
      );
    },
    'POST /runs/:run/erasures': async () => {
      const run = await newRun({ goal: 'Forget this.' });
      await post('agent', `/runs/${run}/finish`, { status: 'completed' });
      const [{ payload }] = (await get('admin', `/runs/${run}/events`)).items;
      return admin({ run }, { digests: [payload.brief_digest], reason });
    },
    'POST /erasures': () =>
      operator({}, { containing: 'nobody@example.test', whole_word: true, dry_run: true, reason }),
    'POST /alert-rules': () =>
      admin(
        {},
        {
          kind: 'slow_approvals',
          enabled: true,
          threshold: 0.5,
          min_samples: 2,
          window_hours: 24,
          escalate_to: 'ops',
        },
      ),
    'POST /channels': () =>
      admin({}, { ...channel('hook'), locale: 'zh', allow_private: true, risk_levels: ['high'] }),
    'POST /channels/:name/test': () =>
      made('/channels', { ...channel('probe'), groups: [] }, { name: 'probe' }),
    'DELETE /channels/:name': () => made('/channels', channel('spare'), { name: 'spare' }),
    'POST /config': () =>
      operator(
        {},
        { text: JSON.stringify(config), file_name: 'a.json', dry_run: false, force: true, backtest: false },
      ),
    'POST /changes': async () =>
      admin({}, { base_version: await version(), edits: [nextEdit()], reason, dry_run: false }),
    'POST /changes/:id/confirm': async () => admin(await waitingChange()),
    'POST /changes/:id/reject': async () => admin(await waitingChange()),
    'POST /servers': () => admin({}, { entry: server(fresh('s')), reason, dry_run: false }),
    'POST /servers/:name': async () =>
      admin({ name: 'up' }, { entry: server('up'), base_version: await version(), reason }),
    'DELETE /servers/:name': async () => {
      const name = fresh('s');
      await post('operator', '/servers', { entry: server(name) });
      return admin({ name });
    },
    'POST /servers/:name/tools': () =>
      admin(
        { name: 'up' },
        {
          tools: [{ name: 'spare', as: fresh('t'), action: 'read', risk_level: 'low' }],
          contexts: ['shop'],
          reason,
        },
      ),
    'POST /servers/:name/check': () => admin({ name: 'up' }),
    'POST /servers/:name/accept': async () => {
      upstream.tools.ship.description = fresh('Ships ');
      const { digest } = (await post('admin', '/servers/up/check')).drift;
      return operator({ name: 'up' }, { digest, tools: ['ship'], reason });
    },
    'POST /contract-tests': () =>
      admin(
        {},
        {
          tool: 'look',
          context: 'shop',
          samples: [{ of: 'a' }],
          witness: { tool: 'look', params: { of: 'b' } },
        },
      ),
    'POST /credentials': () => {
      const oauth = {
        token_url: `${target.url}/token`,
        client_id: 'gate',
        scope: 'a',
        audience: 'b',
        auth: 'post',
      };
      return admin({}, { name: 'bank', owner: 'colleague@example.test', value: 'another-secret', oauth });
    },
    'DELETE /credentials/:name': () =>
      made('/credentials', { name: 'bank', value: 'a-secret-value' }, { name: 'bank' }),
    'POST /users': () => admin({}, { ...HOLDING, email: email() }),
    'DELETE /users/:email': async () => admin({ email: await member() }),
    'DELETE /users/:email/sessions': () => admin({ email: 'colleague@example.test' }),
    'POST /tokens': () => operator({}, { email: 'colleague@example.test' }),
    'DELETE /tokens/:id': async () =>
      admin({ id: (await post('operator', '/tokens', { email: 'auditor@example.test' })).id }),
    'DELETE /passkeys/:id': async () => {
      const { who } = await world.tenant.person(email(), ['approver']);
      return admin({ id: (await addedPasskey(world.node.gate, who)).id });
    },
    'POST /keys': () => admin({}, { context: 'shop', agent: 'bot', owner: 'colleague@example.test' }),
    'DELETE /keys/:id': async () =>
      admin({ id: (await post('admin', '/keys', { context: 'shop', agent: 'bot' })).id }),
    'POST /invitations': () => admin({}, { ...HOLDING, email: email() }),
    'DELETE /invitations/:email': async () =>
      admin({ email: (await post('operator', '/invitations', { ...HOLDING, email: email() })).email }),
    'POST /sso-rules': () => admin({}, { ...HOLDING, provider_group: fresh('g') }),
    'DELETE /sso-rules/:provider_group': () =>
      made('/sso-rules', { roles: ['auditor'], provider_group: 'g' }, { provider_group: 'g' }),
    'POST /seal-keys': () => operator(),

    // The reads come last, so that they meet what the writes have left.
    ...Object.fromEntries(LISTS.split(/\s+/).map((path) => [`GET ${path}`, () => auditor()])),
    'GET /tenants': () => operator(),
    'GET /approvals/:id': async () => approver({ id: (await held()).approval_id }),
    'GET /runs/:run/events': ofRun,
    'GET /runs/:run/state': ofRun,
    'GET /runs/:run/bundle': ofRun,
    'GET /runs/:run/integrity': ofRun,
    'GET /audit/calls/:run/:step': async () => auditor((await held()).at),
    'GET /operations/:id': async () => auditor(operation(await done())),
    'GET /incidents/:run': once(async () => auditor(await incident(Object.keys(INCIDENT)))),
    'GET /changes/:id': once(async () => auditor(await waitingChange())),
    'GET /config/tools/:name/history': () => auditor({ name: 'pay' }),
    'GET /config/contexts/:name/history': () => auditor({ name: 'shop' }),
    'GET /config/contexts/:name/preview': () => auditor({ name: 'shop' }),
    'GET /servers/:name': () => auditor({ name: 'up' }),
    'GET /servers/:name/tools': () => auditor({ name: 'up' }),
  };
}
