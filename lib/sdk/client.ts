import { newId } from '@/lib/core/ids';
import type { AgentTool, List } from '@/lib/core/wire';
import { TrisluiceError } from './errors';
import { exactJson } from './exact-json';
import { httpTransport } from './http';
import { Run } from './run';
import type { Transport } from './transport';
import type { Abortable } from './types';

export interface TrisluiceOptions {
  /** The default is `TRISLUICE_URL`. */
  url?: string;
  /** An agent key. The default is `TRISLUICE_KEY`. */
  key?: string;
  /** For how long a request is sent again while the gate is out of reach. The default is 60; `Infinity` never gives up. */
  retry_seconds?: number;
}

export interface RunOptions extends Abortable {
  /** The same id again resumes that run. The default is a new id. */
  run_id?: string;
  goal?: string;
  /** What the record should say of the agent's set-up, such as its model. */
  env?: object;
  on_behalf_of?: string;
  parent_run_id?: string;
}

export class Trisluice {
  readonly #transport: Transport;

  constructor(options: TrisluiceOptions = {}) {
    const { url = process.env.TRISLUICE_URL, key = process.env.TRISLUICE_KEY, retry_seconds = 60 } = options;
    if (!url || !/^https?:\/\/[^@]+$/i.test(url) || !URL.canParse(url)) {
      throw new TrisluiceError(
        'not_configured',
        'Give the gate’s http:// or https:// address as `url` or TRISLUICE_URL.',
      );
    }
    if (!key || !/^[!-~]+$/.test(key.trim())) {
      throw new TrisluiceError('not_configured', 'Give an agent key as `key` or TRISLUICE_KEY.');
    }
    if (!(retry_seconds >= 0))
      throw new TrisluiceError('not_configured', '`retry_seconds` must be 0 or more.');
    this.#transport = httpTransport({
      url: url.replace(/\/+$/, ''),
      key: key.trim(),
      retryMs: retry_seconds * 1000,
    });
  }

  /** The tools that this key's context allows, with their schemas. */
  async tools({ signal }: Abortable = {}): Promise<AgentTool[]> {
    return (await this.#transport<List<AgentTool>>({ method: 'GET', path: '/tools', signal })).items;
  }

  // The id is made here, so that a request that is sent twice opens one run.
  async openRun({ signal, run_id = newId('run'), ...brief }: RunOptions = {}): Promise<Run> {
    const body = exactJson({ run_id, ...brief });
    return new Run(this.#transport, await this.#transport({ method: 'POST', path: '/runs', body, signal }));
  }
}
