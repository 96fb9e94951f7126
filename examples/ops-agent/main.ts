import { parseArgs } from 'node:util';
import { Trisluice } from 'trisluice/sdk';
import { stringify } from 'yaml';
import { z } from 'zod';
import { namedModel } from '../shared/model';
import { handleIncident } from './agent';
import { checkQueries } from './check';
import { runDrills } from './drills/run';
import { modelPlanner, rulePlanner } from './planner';
import { gateConfig } from './registration';
import { startService } from './service';
import { readSettings } from './settings';

const USAGE = `Usage:
  main.js check FILE                           Says which of the file's queries return data
  main.js config FILE [--plan-only]            Prints the gate's configuration for the job
  main.js serve FILE [--plan-only] [--port N]  Takes alerts at /alerts, with TRISLUICE_URL and TRISLUICE_KEY
  main.js resume FILE [--plan-only]            Resumes or replays the run that TRISLUICE_RUN names
  main.js drills [--seeds N] [--seed FIRST]    Runs the drills, and prints the scorecard`;

const Options = z.object({
  'plan-only': z.boolean().optional(),
  port: z.coerce.number().int().min(0).max(65_535).default(4020),
  seeds: z.coerce.number().int().min(1).max(100).default(1),
  seed: z.coerce.number().int().min(0).default(1),
});

async function main(): Promise<boolean> {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { 'plan-only': { type: 'boolean' }, port: text, seeds: text, seed: text },
  });
  const given = Options.safeParse(values);
  if (!given.success) throw new Error(z.prettifyError(given.error));
  const { 'plan-only': planOnly, port, seeds, seed } = given.data;
  const [command, file] = positionals;
  if (command === 'drills') return runDrills(Array.from({ length: seeds }, (_, n) => seed + n));
  if (!file) throw new Error(USAGE);

  const settings = readSettings(file);
  const model = namedModel(process.env);
  const options = { settings, planOnly, planner: model ? modelPlanner(model) : rulePlanner };
  if (command === 'check') {
    const { lines, passed } = await checkQueries(settings);
    console.log(lines.join('\n'));
    return passed;
  }
  if (command === 'config') {
    console.log(stringify(gateConfig(settings, options), { aliasDuplicateObjects: false, lineWidth: 0 }));
  } else if (command === 'serve') {
    const { url } = await startService(new Trisluice(), {
      ...options,
      port,
      token: process.env.WEBHOOK_TOKEN,
    });
    console.log(`Point Alertmanager’s webhook at ${url}/alerts`);
  } else if (command === 'resume' && process.env.TRISLUICE_RUN) {
    console.log(
      await handleIncident(
        await new Trisluice().openRun({ env: { agent: 'ops-agent' } }),
        undefined,
        options,
      ),
    );
  } else throw new Error(USAGE);
  return true;
}

const passed = await main().catch((error: unknown) =>
  console.error(error instanceof Error ? error.message : error),
);
process.exitCode = passed ? 0 : 1;
