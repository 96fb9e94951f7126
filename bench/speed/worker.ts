import { pathToFileURL } from 'node:url';
import { packagePath } from '@/lib/settings/package-path';
import { JOBS } from './jobs';
import { type Contender, payload, type Setting } from '../workload';

type Module = { start(setting: Setting): Promise<Contender> };

/** The peers are not bundled, since only `bench` has their packages. */
const peer = (name: string) => (): Promise<Module> =>
  import(pathToFileURL(packagePath('bench/peers', name)).href);

const CONTENDERS = {
  services: () => import('./contenders/services'),
  http: () => import('./contenders/http'),
  floor: () => import('./contenders/floor'),
  dbos: peer('dbos.js'),
  langgraph: peer('langgraph.js'),
};

export type ContenderName = keyof typeof CONTENDERS;

export interface Order {
  job: keyof typeof JOBS;
  options: never;
}

const [name, url, dataDir] = process.argv.slice(2) as [ContenderName, string, string];
const contender = await (await CONTENDERS[name]()).start({ url, dataDir, payload });

process.on('message', async ({ job, options }: Order) => process.send?.(await JOBS[job](contender, options)));
process.on('disconnect', async () => {
  await contender.close?.();
  process.exit();
});
process.send?.(0);
