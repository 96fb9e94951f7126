import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { request, type Dispatcher } from 'undici';
import { messageOf } from '@/lib/core/errors';
import { isJsonObject, type JsonObject } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import type { List } from '@/lib/core/wire';
import { readServerFile } from '@/lib/settings/server-file';
import { readSettings } from '@/lib/settings/settings';

export interface GlobalOptions {
  data?: string;
  tenant?: string;
}

/** No server runs on the data folder. One that is named by TRISLUICE_URL and is silent is a plain error. */
export class NoServer extends Error {
  constructor(readonly dataDir: string) {
    super(
      `No server is running on the data folder ${dataDir}. Start one with "trisluice serve", ` +
        'name another folder with --data, or set TRISLUICE_URL and TRISLUICE_TOKEN.',
    );
  }
}

/** The folder's token goes only to the folder's server, whatever TRISLUICE_URL says. */
function locate(data: string | undefined): { url: string; token: string; dataDir?: string } {
  const settings = readSettings();
  if (settings.url && settings.token) return { url: settings.url, token: settings.token };
  const dataDir = resolve(data ?? settings.dataDir);
  const local = readServerFile(dataDir);
  if (settings.url && data === undefined && settings.url !== local?.url) {
    throw new Error(
      `Set TRISLUICE_TOKEN to reach ${settings.url}, or unset TRISLUICE_URL to use the data folder.`,
    );
  }
  if (!local) throw new NoServer(dataDir);
  return { url: local.url, token: settings.token ?? local.token, dataDir };
}

/** The running server's API, as the operator or as the holder of TRISLUICE_TOKEN. */
export class Remote {
  private readonly server;

  constructor(private readonly options: GlobalOptions) {
    this.server = locate(options.data);
  }

  /** Whether there is a gate to ask: one with a token, or the data folder's own. */
  static isAtHand({ data }: GlobalOptions): boolean {
    try {
      return Boolean(locate(data));
    } catch {
      return false;
    }
  }

  get url(): string {
    return this.server.url;
  }

  async send<Answer>(method: 'GET' | 'POST' | 'DELETE', path: string, body?: object): Promise<Answer> {
    const { status, read: text } = await this.exchange(method, path, body, (answer) => answer.text());
    const answer = objectIn(text);
    if (answer && status < 300) return answer as Answer;
    throw this.refusal(status, answer);
  }

  /** For a route that answers in lines of JSON, with its progress. */
  async follow<Result, Progress>(
    path: string,
    body: object,
    onProgress: (progress: Progress) => void,
  ): Promise<Result> {
    const { status, read: last } = await this.exchange('POST', path, body, async (input) => {
      let parsed;
      for await (const line of createInterface({ input })) {
        parsed = objectIn(line);
        if (parsed?.progress) onProgress(parsed.progress as Progress);
      }
      return parsed;
    });
    if (last?.result) return last.result as Result;
    throw this.refusal(status, { detail: last?.error ?? last?.detail ?? null });
  }

  private refusal(status: number, answer: JsonObject | undefined): Error {
    if (typeof answer?.detail === 'string')
      return Object.assign(new Error(answer.detail), { code: answer.code });
    return new Error(`${this.server.url} answered HTTP ${status}, and not as Trisluice does.`);
  }

  async list<Item>(path: string): Promise<Item[]> {
    const items: Item[] = [];
    for (let cursor: string | null = ''; cursor !== null;) {
      const query: string = `limit=${LIMITS.pageItems}&cursor=${encodeURIComponent(cursor)}`;
      const page = await this.send<List<Item>>('GET', `${path}?${query}`);
      items.push(...page.items);
      cursor = page.next_cursor;
    }
    return items;
  }

  private async exchange<Read>(
    method: string,
    path: string,
    body: object | undefined,
    read: (answer: Dispatcher.ResponseData['body']) => Promise<Read>,
  ) {
    const { url, token, dataDir } = this.server;
    const { tenant } = this.options;
    try {
      const response = await request(`${url}/api/v1${path}`, {
        method,
        headers: {
          authorization: `Bearer ${token}`,
          'content-type': body && 'application/json',
          'trisluice-tenant': tenant && encodeURIComponent(tenant),
        },
        body: JSON.stringify(body),
        // Verifying a large store takes as long as it takes.
        headersTimeout: 0,
        bodyTimeout: 0,
      });
      return { status: response.statusCode, read: await read(response.body) };
    } catch (cause) {
      const { code } = cause as { code?: string };
      if (dataDir && code === 'ECONNREFUSED') throw new NoServer(dataDir);
      throw new Error(`No answer from ${url}: ${messageOf(cause) || code}.`, { cause });
    }
  }
}

function objectIn(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
