import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { startProgram, type Reserved } from './programs';

const RULE = {
  alert: 'ConsumerLagGrowing',
  expr: 'sum by (stream_job) (job_lag) > 800 and sum by (stream_job) (deriv(job_lag[4s])) > 50',
  for: '4s',
  annotations: { summary: 'The backlog of {{ $labels.stream_job }} is growing.' },
};

export interface Watched {
  resource: string;
  /** The job's address, and its agent's. */
  host: string;
  webhook: string;
}

/** Debian's Prometheus and Alertmanager, on loopback. The alert is sent again every few seconds while it fires. */
export async function startMonitoring(
  folder: string,
  hosts: { prometheus: Reserved; alertmanager: Reserved },
  jobs: Watched[],
) {
  const file = (name: string, content: object) => {
    writeFileSync(join(folder, name), stringify(content));
    return join(folder, name);
  };
  const routing = file('alertmanager.yml', {
    route: {
      receiver: 'nobody',
      group_by: ['stream_job'],
      group_wait: '1s',
      group_interval: '2s',
      repeat_interval: '3s',
      routes: jobs.map(({ resource }) => ({ receiver: resource, matchers: [`stream_job="${resource}"`] })),
    },
    receivers: [
      { name: 'nobody' },
      ...jobs.map(({ resource, webhook }) => ({ name: resource, webhook_configs: [{ url: webhook }] })),
    ],
  });
  const scraping = file('prometheus.yml', {
    global: { scrape_interval: '1s', scrape_timeout: '1s', evaluation_interval: '1s' },
    rule_files: [file('rules.yml', { groups: [{ name: 'streams', rules: [RULE] }] })],
    alerting: { alertmanagers: [{ static_configs: [{ targets: [hosts.alertmanager.host] }] }] },
    scrape_configs: [{ job_name: 'streams', static_configs: [{ targets: jobs.map(({ host }) => host) }] }],
  });
  async function start(program: string, { host, release }: Reserved, args: string[]) {
    await release();
    return startProgram(program, [`--web.listen-address=${host}`, ...args], `http://${host}/-/ready`);
  }

  const stopAlertmanager = await start('prometheus-alertmanager', hosts.alertmanager, [
    ...[`--config.file=${routing}`, `--storage.path=${join(folder, 'alerts')}`, '--cluster.listen-address='],
  ]);
  const stopPrometheus = await start('prometheus', hosts.prometheus, [
    `--config.file=${scraping}`,
    `--storage.tsdb.path=${join(folder, 'series')}`,
  ]).catch(async (error: unknown) => {
    await stopAlertmanager();
    throw error;
  });
  return async () => void (await Promise.all([stopPrometheus(), stopAlertmanager()]));
}
