import { randomBytes } from 'node:crypto';
import type { Call } from 'trisluice/sdk';
import { staffAt } from '../shared/staff';
import { GATE_URL, post, TENANT } from './operator';

const PEOPLE = [
  { email: 'approver@demo.example', roles: ['approver'] },
  { email: 'auditor@demo.example', roles: ['auditor'] },
  { email: 'admin@demo.example', roles: ['admin', 'approver', 'auditor'] },
];

/** Each start makes new passwords, so none is ever stored in the clear. Returns the lines to print. */
export async function addPeople(): Promise<string[]> {
  const lines = [];
  for (const { email, roles } of PEOPLE) {
    const password = randomBytes(9).toString('hex');
    await post('/users', { email, roles, password });
    lines.push(`  ${email.padEnd(23)}${password}  ${roles.join(', ')}`);
  }
  return lines;
}

/** The hasty approver of the sample history, with a token that lasts until `leave`. */
export async function sampleApprover() {
  const email = 'sample-night-shift@demo.example';
  const { id, token } = await post<{ id: string; token: string }>('/tokens', { email });
  const own = staffAt(GATE_URL, token, TENANT);
  const headers = { authorization: `Bearer ${token}` };
  const decide = ({ approval_id, action_hash }: Call<unknown>, decision: object) =>
    own.post(`/approvals/${approval_id}/decisions`, { ...decision, action_hash });
  return {
    approve: (call: Call<unknown>) => decide(call, { kind: 'approve' }),
    reject: (call: Call<unknown>, reason: string) => decide(call, { kind: 'reject', reason }),
    leave: () => fetch(`${GATE_URL}/api/v1/tokens/${id}`, { method: 'DELETE', headers }),
  };
}
