import { text } from 'node:stream/consumers';
import { generatePassword } from '@/lib/auth/passwords';
import { Remote, type GlobalOptions } from '@/lib/cli/remote';
import { counted, note, print, printTable } from '@/lib/cli/terminal';
import type { Member } from '@/lib/services/people/member';

export interface AddOptions extends GlobalOptions {
  role: string[];
  group?: string[];
  passwordStdin?: boolean;
}

export async function add(email: string, options: AddOptions): Promise<void> {
  const remote = new Remote(options);
  const set = (password?: string) =>
    remote.send<Member>('POST', '/users', { email, roles: options.role, groups: options.group, password });

  const member = await set(
    options.passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, '') : undefined,
  );
  const groups = member.groups.length > 0 ? ` Groups: ${member.groups.join(', ')}.` : '';
  note(`Saved ${member.email}. Roles: ${member.roles.join(', ')}.${groups}`);
  if (member.has_password) return;

  const password = generatePassword();
  await set(password);
  note('Their password, which is shown only now:');
  print(password);
}

export async function list(options: GlobalOptions): Promise<void> {
  const members = await new Remote(options).list<Member>('/users');
  printTable(
    ['EMAIL', 'ROLES', 'GROUPS'],
    members.map(({ email, roles, groups }) => [email, roles.join(','), groups.join(',')]),
  );
}

export async function remove(email: string, options: GlobalOptions): Promise<void> {
  const removed = await new Remote(options).send<{ email: string }>(
    'DELETE',
    `/users/${encodeURIComponent(email)}`,
  );
  note(`Removed ${removed.email}, with their tokens and sessions.`);
}

export async function signOut(email: string, options: GlobalOptions): Promise<void> {
  const path = `/users/${encodeURIComponent(email)}/sessions`;
  const answer = await new Remote(options).send<{ email: string; ended: number }>('DELETE', path);
  note(`Ended ${counted(answer.ended, 'session')} of ${answer.email}.`);
}

export async function invite(email: string, options: AddOptions): Promise<void> {
  const body = { email, roles: options.role, groups: options.group };
  const made = await new Remote(options).send<{ link: string; expires_at: string }>(
    'POST',
    '/invitations',
    body,
  );
  note(`Send them this link. It works once, until ${made.expires_at}, and is shown only now:`);
  print(made.link);
}
