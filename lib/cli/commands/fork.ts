import { Trisluice } from '@/lib/sdk/client';
import { note, print } from '@/lib/cli/terminal';

export async function fork(run_id: string, step_id: string): Promise<void> {
  const run = await new Trisluice({ retry_seconds: 0 }).openRun({ fork: { run_id, step_id } });
  print(run.run_id);
  note(`Start the agent with TRISLUICE_RUN=${run.run_id}. It is live from step ${step_id} on.`);
}
