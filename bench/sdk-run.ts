import assert from 'node:assert/strict';
import type { Trisluice } from '@/lib/sdk/index';
import { payload, type Tool } from './workload';

/** One whole run of allowed calls, through the SDK. */
export async function runOfCalls(
  client: Trisluice,
  count: number,
  tool: Tool = () => payload(0),
): Promise<void> {
  const run = await client.openRun();
  const pay = run.wrap('pay', tool);
  for (let n = 0; n < count; n++) assert.equal((await pay(payload(n))).status, 'succeeded');
  await run.finish('completed');
}
