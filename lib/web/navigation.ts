import { can, type Permission, type Person } from '@/lib/domain/permissions';

/** `paths` are the addresses under which a section shows as the current one; the first is its link. */
const SECTIONS = [
  { name: 'inbox', paths: ['/inbox', '/approvals'], needs: 'read_approvals' },
  { name: 'questions', paths: ['/questions'], needs: 'decide' },
  { name: 'spot_checks', paths: ['/spot-checks'], needs: 'read_approvals' },
  { name: 'runs', paths: ['/runs'], needs: 'read_runs' },
  { name: 'audit', paths: ['/audit'], needs: 'audit' },
  { name: 'proof', paths: ['/integrity'], needs: 'audit' },
  { name: 'tools', paths: ['/tools'], needs: 'read_config' },
  { name: 'contexts', paths: ['/contexts'], needs: 'read_config' },
  { name: 'servers', paths: ['/servers'], needs: 'read_config' },
  { name: 'credentials', paths: ['/credentials'], needs: 'read_config' },
  { name: 'changes', paths: ['/changes'], needs: 'read_config' },
  { name: 'autonomy', paths: ['/autonomy'], needs: 'read_approvals' },
  { name: 'stops', paths: ['/stops'], needs: 'read_approvals' },
  { name: 'people', paths: ['/people'], needs: 'read_config' },
] as const satisfies { name: string; paths: string[]; needs: Permission }[];

export type Section = (typeof SECTIONS)[number];

export function sectionsOf(person: Person): Section[] {
  return SECTIONS.filter((section) => can(person, section.needs));
}

/** Only an approver has work in the inbox. */
export function homeOf(person: Person): string {
  return can(person, 'decide') ? '/inbox' : '/runs';
}
