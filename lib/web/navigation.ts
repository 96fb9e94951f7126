import { can, type Permission, type Person } from '@/lib/domain/permissions';

/** `paths` are the addresses under which a section shows as the current one; the first is its link. */
const SECTIONS = [
  { name: 'inbox', paths: ['/inbox', '/approvals'], needs: 'read_approvals' },
  { name: 'runs', paths: ['/runs'], needs: 'read_runs' },
] as const satisfies { name: string; paths: string[]; needs: Permission }[];

export type Section = (typeof SECTIONS)[number];

export function sectionsOf(person: Person): Section[] {
  return SECTIONS.filter((section) => can(person, section.needs));
}

/** Only an approver has work in the inbox. */
export function homeOf(person: Person): string {
  return can(person, 'decide') ? '/inbox' : '/runs';
}
