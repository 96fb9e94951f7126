import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { Pool } from 'pg';
import { canonicalJson, sha256 } from '@/lib/core/hash';
import { type Contender, payload, type Setting, type Tool } from '../../workload';

const TABLES = `
  CREATE TABLE heads (run uuid PRIMARY KEY, head text NOT NULL);
  CREATE TABLE links (run uuid, seq int, hash text NOT NULL, body text NOT NULL, PRIMARY KEY (run, seq))`;

const APPEND = `
  WITH advanced AS (
    INSERT INTO heads VALUES ($1, $4) ON CONFLICT (run) DO UPDATE SET head = $4 WHERE heads.head = $3 RETURNING run)
  INSERT INTO links SELECT run, $2, $4, $5 FROM advanced`;

/** The least that a hash chain with an intent and an outcome can cost: one statement each, and no policy at all. */
export async function start({ url }: Setting): Promise<Contender> {
  const pool = new Pool({ connectionString: url, max: 20, idleTimeoutMillis: 0 });
  await pool.query(TABLES);

  function newRun() {
    const run = randomUUID();
    let [seq, head] = [0, ''];
    async function append(type: string, data: object) {
      const previous = head;
      const body = canonicalJson({ run, seq: ++seq, type, previous, at: new Date().toISOString(), data });
      head = sha256(body);
      const values = [run, seq, previous, head, body];
      assert.equal((await pool.query({ name: 'append', text: APPEND, values })).rowCount, 1);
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
