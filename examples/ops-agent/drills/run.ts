import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkQueries } from '../check';
import { prepareDrill, runDrill, type Drill, type Stage } from './drill';
import { startMonitoring } from './monitoring';
import { eventually, reserveHost, startProgram } from './programs';
import { SCENARIOS } from './scenarios';
import { scorecard, type Score } from './scorecard';

/** Once there are metrics, the jobs stay well for this much longer: the evidence must reach back to such a time. */
const WELL_SECONDS = 6;

/** The gate that `TRISLUICE_URL` and the operator's `TRISLUICE_TOKEN` name, or else one of the drills' own. */
async function openGate(folder: string) {
  const { TRISLUICE_URL, TRISLUICE_TOKEN, DATABASE_URL: _ignored, ...env } = process.env;
  if (TRISLUICE_URL && TRISLUICE_TOKEN)
    return { gateUrl: TRISLUICE_URL, operatorToken: TRISLUICE_TOKEN, stop: async () => undefined };
  const bin = join(createRequire(import.meta.url).resolve('trisluice/package.json'), '../bin/trisluice.js');
  const { host, release } = await reserveHost();
  const [url, data] = [new URL(`http://${host}`), join(folder, 'gate')];
  await release();
  const stop = await startProgram(
    process.execPath,
    [bin, 'serve', '--port', url.port, '--data', data],
    `${url.origin}/api/health`,
    env,
  );
  const { token } = JSON.parse(readFileSync(join(data, 'server.json'), 'utf8')) as { token: string };
  return { gateUrl: url.origin, operatorToken: token, stop };
}

/** All the scenarios of one seed run side by side, each on a job of its own. */
async function runSeed(
  gate: Pick<Stage, 'gateUrl' | 'operatorToken'>,
  folder: string,
  seed: number,
): Promise<Score[]> {
  const hosts = { prometheus: await reserveHost(), alertmanager: await reserveHost() };
  const stage = {
    ...gate,
    prometheus: `http://${hosts.prometheus.host}`,
    alertmanager: `http://${hosts.alertmanager.host}`,
  };
  const drills: Drill[] = [];
  let stopMonitoring;
  try {
    for (const scenario of SCENARIOS) drills.push(await prepareDrill(stage, scenario, seed));
    const watched = drills.map(({ job: { resource, host }, webhook }) => ({ resource, host, webhook }));
    stopMonitoring = await startMonitoring(mkdtempSync(join(folder, 'seed-')), hosts, watched);
    await eventually(60, async () =>
      (await Promise.all(drills.map(({ settings }) => checkQueries(settings)))).every(({ passed }) => passed),
    );
    await sleep(WELL_SECONDS * 1000);
    return await Promise.all(drills.map(runDrill));
  } finally {
    await Promise.all([stopMonitoring?.(), hosts.prometheus.release(), hosts.alertmanager.release()]);
    await Promise.all(drills.map(({ close }) => close()));
  }
}

/** True if every drill passed. */
export async function runDrills(seeds: number[]): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), 'trisluice-drills-'));
  const scores: Score[] = [];
  let gate;
  try {
    gate = await openGate(folder);
    for (const seed of seeds) {
      console.error(`Seed ${seed}: ${SCENARIOS.length} drills, which take about a minute`);
      scores.push(...(await runSeed(gate, folder, seed)));
    }
  } finally {
    await gate?.stop();
    rmSync(folder, { recursive: true });
  }
  console.log(scorecard(scores));
  return scores.every(({ missed }) => missed.length === 0);
}
