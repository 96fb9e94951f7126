import { parseArgs } from 'node:util';
import { Trisluice } from 'trisluice/sdk';
import { runAgent } from './agent';
import { startErp } from './erp/server';
import { modelFrom } from './model';

const USAGE = `Usage:
  main.js GOAL [RUN_ID]                    Runs the agent once, with TRISLUICE_URL and TRISLUICE_KEY
  main.js                                  Resumes or replays the run that TRISLUICE_RUN names
  main.js --erp [--port N] [--data FILE]   Serves the ERP, on port 4010 by default`;

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      erp: { type: 'boolean' },
      port: { type: 'string', default: '4010' },
      data: { type: 'string' },
    },
  });
  if (values.erp) {
    const { url } = await startErp({ port: Number(values.port), file: values.data });
    return console.log(`The ERP is running at ${url}`);
  }
  const [goal, run_id] = positionals;
  if (!goal && !process.env.TRISLUICE_RUN) throw new Error(USAGE);
  const model = modelFrom(process.env);
  const run = await new Trisluice().openRun({ run_id, goal, env: { model: model.modelId } });
  console.error(
    `Run ${run.run_id}, planned by ${model.modelId}. Its questions and requests are in the console.`,
  );
  console.log(await runAgent(run, model, run.goal ?? ''));
}

await main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
