import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { staffAt } from '../shared/staff';

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Start this with "trisluice demo".`);
  return value;
}

export const TENANT = 'demo';
export const GATE_URL = required('TRISLUICE_URL');
export const CONSOLE_URL = required('TRISLUICE_PUBLIC_URL');
export const DATA_DIR = required('TRISLUICE_DATA');

export const { post, list } = staffAt(GATE_URL, required('TRISLUICE_TOKEN'), TENANT);

/** A key is kept, so that after a restart its agent finds the request that it left waiting. */
export async function keyFor(context: string, agent: string): Promise<string> {
  const file = join(DATA_DIR, `${agent}.key`);
  if (existsSync(file)) {
    const kept = readFileSync(file, 'utf8');
    const headers = { authorization: `Bearer ${kept}` };
    if ((await fetch(`${GATE_URL}/api/v1/tools`, { headers })).ok) return kept;
  }
  const { key } = await post<{ key: string }>('/keys', { context, agent });
  writeFileSync(file, key, { mode: 0o600 });
  return key;
}
