import { can, type Permission, type Person } from '@/lib/domain/permissions';

export const SECTION_GROUPS = ['work', 'record', 'administration'] as const;

/** `paths` are the addresses under which a section shows as the current one; the first is its link. */
const SECTIONS = [
  { name: 'inbox', group: 'work', paths: ['/inbox', '/approvals'], needs: 'read_approvals' },
  { name: 'questions', group: 'work', paths: ['/questions'], needs: 'decide' },
  { name: 'operations', group: 'work', paths: ['/operations'], needs: 'read_runs' },
  { name: 'incidents', group: 'work', paths: ['/incidents'], needs: 'read_runs' },
  { name: 'spot_checks', group: 'work', paths: ['/spot-checks'], needs: 'read_approvals' },
  { name: 'autonomy', group: 'work', paths: ['/autonomy'], needs: 'read_approvals' },
  { name: 'stops', group: 'work', paths: ['/stops'], needs: 'read_approvals' },
  { name: 'dashboard', group: 'record', paths: ['/dashboard'], needs: 'audit' },
  { name: 'alerts', group: 'record', paths: ['/alerts'], needs: 'read_approvals' },
  { name: 'runs', group: 'record', paths: ['/runs', '/suites'], needs: 'read_runs' },
  { name: 'audit', group: 'record', paths: ['/audit'], needs: 'audit' },
  { name: 'proof', group: 'record', paths: ['/integrity'], needs: 'audit' },
  { name: 'connect', group: 'administration', paths: ['/connect'], needs: 'configure' },
  { name: 'tools', group: 'administration', paths: ['/tools', '/new/tool'], needs: 'read_config' },
  { name: 'contexts', group: 'administration', paths: ['/contexts', '/new/context'], needs: 'read_config' },
  {
    name: 'servers',
    group: 'administration',
    paths: ['/servers', '/new/server', '/new/api'],
    needs: 'read_config',
  },
  { name: 'credentials', group: 'administration', paths: ['/credentials'], needs: 'read_config' },
  { name: 'people', group: 'administration', paths: ['/people'], needs: 'read_config' },
  { name: 'changes', group: 'administration', paths: ['/changes'], needs: 'read_config' },
  { name: 'notifications', group: 'administration', paths: ['/notifications'], needs: 'read_config' },
  { name: 'readiness', group: 'administration', paths: ['/readiness'], needs: 'read_config' },
] as const satisfies {
  name: string;
  group: (typeof SECTION_GROUPS)[number];
  paths: string[];
  needs: Permission;
}[];

export type Section = (typeof SECTIONS)[number];

export function sectionsOf(person: Person): Section[] {
  return SECTIONS.filter((section) => can(person, section.needs));
}

/** Only an approver has work in the inbox. */
export function homeOf(person: Person): string {
  return can(person, 'decide') ? '/inbox' : '/runs';
}
