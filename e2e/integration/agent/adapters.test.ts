import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { getConversation } from '@/lib/services/runs/get-conversation';
import { packagePath } from '@/lib/settings/package-path';
import { weave } from '@/lib/views/runs/conversation/weave';
import { useShop } from '../../support/shop';

const gate = useShop();

describe.each(['ai', 'openai-agents', 'langgraph'])('%s', (framework) => {
  async function open() {
    const shop = await gate.open(
      {
        local_held: {
          param_constraints: { amount: { max: 5_000 } },
          approval_policy: { on_reject: 'replan' },
        },
      },
      { prices: { '*': { input: 2, cached_input: 1, output: 10 } } },
    );
    const env = { ...process.env, TRISLUICE_URL: gate.node.url, TRISLUICE_KEY: shop.agent.key };
    const start = (...args) =>
      promisify(execFile)(
        process.execPath,
        [packagePath(`e2e/support/frameworks/${framework}.js`), shop.target.url, ...args],
        { env },
      );
    async function asked(amount, running) {
      const found = expect.poll(shop.pending, { timeout: 60_000 }).toMatchObject([{ params: { amount } }]);
      await Promise.race([found, running?.then(() => found) ?? found]);
      return (await shop.pending())[0];
    }
    return { ...shop, start, asked, effects: () => shop.target.effects.map(({ body }) => body.amount) };
  }

  test('goes through allow, block, reject, edit and approve, is killed while it waits, and resumes twice', async () => {
    const { start, asked, decide, first, effects, events, auditor } = await open();
    const running = start();
    await decide(first, await asked(2, running), 'reject', { reason: 'Not this one.' });
    await decide(first, await asked(300, running), 'edit', { params: { amount: 3 } });
    const last = await asked(4, running);
    running.child.kill('SIGKILL');
    await running.catch(() => undefined);
    await decide(first, last);

    const [once, twice] = [await start(), await start()];
    // Case 3: the first turn's ids are "", "call_0" and "call_0".
    expect([effects(), twice.stdout]).toEqual([[1, 1, 1, 3, 4], once.stdout]);
    const { offered, results } = JSON.parse(once.stdout);
    expect(offered).toEqual(['local', 'local_held']);
    expect(results.slice(3).map((result) => JSON.stringify(result))).toEqual(
      [
        /blocked by policy/,
        /rejected by a person.*Not this one/,
        /amount was changed from 300 to 3/,
        /ok.+true/,
      ].map((words) => expect.stringMatching(words)),
    );
    const models = (await events('waiting')).filter(({ payload }) => payload.type === 'model');
    expect(models.map(({ payload }) => [payload.input_tokens, payload.cost])).toEqual(
      Array(6).fill([9, 0.000024]),
    );

    const conversation = weave(await getConversation(gate.node.gate, auditor.who, 'waiting', {}));
    const turns = conversation.filter(({ kind }) => kind === 'turn');
    expect(conversation.map(({ kind, status }) => status ?? kind).join(' ')).toBe(
      'turn succeeded succeeded succeeded turn blocked turn rejected turn edited succeeded turn succeeded turn',
    );
    expect(turns.map(({ heard }) => heard.map(({ role }) => role))).toEqual([['user'], [], [], [], [], []]);
    expect(turns.at(-1).parts).toEqual([{ kind: 'text', text: once.stdout.trim() }]);
  });

  test('suspends in its own way, and resuming that state twice gives one card and one effect', async () => {
    const { start, asked, decide, first, effects, auditor } = await open();
    const state = join(gate.node.gate.dataDir, `${framework}.state`);
    expect((await start(state)).stdout).toBe('');
    await decide(first, await asked(8), 'edit', { params: { amount: 6 } });

    for (const resumed of [await start(state), await start(state)])
      expect(resumed.stdout).toContain('amount was changed from 8 to 6');
    expect(effects()).toEqual([7, 7, 6]);
    expect((await auditor.http.get('/approvals')).body.items.map(({ status }) => status).sort()).toEqual([
      'approved',
      'edited',
    ]);
  });
});
