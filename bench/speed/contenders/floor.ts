import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { Pool } from 'pg';
import { canonicalJson, sha256 } from '@/lib/core/hash';
import { type Contender, payload, type Setting, type Tool } from '../../workload';

const TABLES = `
  CREATE TABLE heads (run uuid PRIMARY KEY, head text NOT NULL);
  CREATE TABLE links (run uuid, seq int, hash text NOT NULL, body text NOT NULL, PRIMARY KEY (run, seq))`;

const APPEND = `
  WITH given AS (
    SELECT * FROM unnest($1::uuid[], $2::int[], $3::text[], $4::text[], $5::text[]) AS g (run, seq, previous, head, body)),
  advanced AS (
    INSERT INTO heads SELECT run, head FROM given ON CONFLICT (run) DO UPDATE SET head = excluded.head
    WHERE heads.head = (SELECT previous FROM given WHERE run = excluded.run) RETURNING run)
  INSERT INTO links SELECT run, seq, head, body FROM given JOIN advanced USING (run)`;

const BATCHES_IN_FLIGHT = 2;

type Link = [run: string, seq: number, previous: string, head: string, body: string];

/** Links that arrive together share a commit, as the gate's appends do. */
function sharedCommits(pool: Pool) {
  const queue: { link: Link; resolve(done: Promise<void>): void }[] = [];
  let inFlight = 0;
  async function write(links: Link[]) {
    const values = [0, 1, 2, 3, 4].map((column) => links.map((link) => link[column]));
    assert.equal((await pool.query({ name: 'append', text: APPEND, values })).rowCount, links.length);
    inFlight -= 1;
    setImmediate(flush);
  }
  function flush() {
    if (queue.length === 0 || inFlight >= BATCHES_IN_FLIGHT) return;
    inFlight += 1;
    const batch = queue.splice(0);
    const done = write(batch.map(({ link }) => link));
    for (const { resolve } of batch) resolve(done);
  }
  return (link: Link) =>
    new Promise<void>((resolve) => void (queue.push({ link, resolve }) === 1 && setImmediate(flush)));
}

/** The least that a hash chain with an intent and an outcome can cost: a commit for each, and no policy at all. */
export async function start({ url }: Setting): Promise<Contender> {
  const pool = new Pool({ connectionString: url, idleTimeoutMillis: 0 });
  await pool.query(TABLES);
  const commit = sharedCommits(pool);

  function newRun() {
    const run = randomUUID();
    let [seq, head] = [0, ''];
    async function append(type: string, data: object) {
      const previous = head;
      const body = canonicalJson({ run, seq: ++seq, type, previous, at: new Date().toISOString(), data });
      head = sha256(body);
      await commit([run, seq, previous, head, body]);
    }
    async function call(tool: Tool, params = payload(seq)) {
      await append('intent', params);
      await append('outcome', tool(params));
    }
    return { append, call };
  }

  return {
    async steps(count, tool) {
      const run = newRun();
      for (let n = 0; n < count; n++) await run.call(tool);
    },
    async request(tool) {
      const [run, params] = [newRun(), payload(0)];
      await run.append('request', params);
      return () => run.append('decision', { kind: 'approve' }).then(() => run.call(tool, params));
    },
    close: () => pool.end(),
  };
}
