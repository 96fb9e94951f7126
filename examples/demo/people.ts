import { randomBytes } from 'node:crypto';
import { post } from './operator';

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
