import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startGate } from '@/e2e/support/gate';
import { startTarget } from '@/e2e/support/target';
import { type Report, VERDICTS } from '@/lib/core/wire-suites';
import { packagePath } from '@/lib/settings/package-path';
import { type Conversation, openAirline, readConversations } from '../flags/airline';

/* Makes a suite of τ-bench's rewarded runs, and evaluates against each a scripted model that plays the task's other trial. */

const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
const conversations = readConversations(positionals[0] ?? assert.fail('Name the file of conversations.'));

const [node, provider] = [await startGate({ dueWork: false }), await startTarget()];
const folder = mkdtempSync(join(tmpdir(), 'trisluice-eval-'));
const airline = await openAirline(node, conversations);
try {
  const admin = await airline.tenant.person('admin@example.test', ['admin']);
  const others = new Map<string, Conversation>();
  for (const rewarded of conversations.filter(({ reward }) => reward === 1)) {
    const { task_id, trial } = rewarded;
    const { run } = await airline.play(rewarded);
    await admin.http.post('/suites/airline/cases', { name: `task-${task_id}-trial-${trial}`, run_id: run });
    others.set(
      run,
      conversations.find((each) => each.task_id === task_id && each !== rewarded) as Conversation,
    );
  }

  provider.on('/chat/completions', (request) => {
    const body = request.body as Conversation & { model: string };
    const answersIn = ({ messages }: Pick<Conversation, 'messages'>) =>
      messages.filter(({ role }) => role === 'assistant');
    const script = answersIn(others.get(body.model) as Conversation);
    return {
      choices: [{ message: script[answersIn(body).length] ?? { role: 'assistant', content: 'Goodbye.' } }],
    };
  });
  const report = join(folder, 'report.json');
  const agent = [process.execPath, packagePath('bench/eval/agent.js')];
  const command = [
    packagePath('bin/trisluice.js'),
    'eval',
    'airline',
    '--parallel',
    '2',
    '--report',
    report,
    '--',
    ...agent,
  ];
  const env = {
    ...process.env,
    TRISLUICE_URL: node.url,
    TRISLUICE_TOKEN: admin.token,
    OPENAI_BASE_URL: provider.url,
    OPENAI_API_KEY: '',
  };
  await once(
    spawn(process.execPath, command, {
      env,
      stdio: ['ignore', values.list ? 'inherit' : 'ignore', 'inherit'],
    }),
    'close',
  );

  const { cases } = JSON.parse(readFileSync(report, 'utf8')) as Report;
  for (const reward of [1, 0]) {
    for (const verdict of VERDICTS) {
      const found = cases.filter(
        (each) => each.verdict === verdict && others.get(each.run_id ?? '')?.reward === reward,
      );
      console.log(
        `reward ${reward}, ${verdict}: ${found.length}`,
        values.list ? found.map(({ name }) => name).join(' ') : '',
      );
    }
  }
} finally {
  rmSync(folder, { recursive: true });
  await Promise.all([airline.close(), provider.close(), node.close()]);
}
