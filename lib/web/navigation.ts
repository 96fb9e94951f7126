import { can, type Permission, type Person } from '@/lib/domain/permissions';

export const ENTRIES = ['inbox', 'runs', 'operations', 'dashboard', 'audit', 'tools', 'settings'] as const;
export type Entry = (typeof ENTRIES)[number];

/** The pages under each entry of the sidebar. The first of `paths` is a section's own, and the others lead from it. */
const SECTIONS = [
  { entry: 'inbox', name: 'inbox', paths: ['/inbox', '/approvals'], needs: 'read_approvals' },
  { entry: 'inbox', name: 'questions', paths: ['/questions'], needs: 'decide' },
  { entry: 'inbox', name: 'spot_checks', paths: ['/spot-checks'], needs: 'read_approvals' },
  { entry: 'runs', name: 'runs', paths: ['/runs'], needs: 'read_runs' },
  { entry: 'runs', name: 'suites', paths: ['/suites'], needs: 'read_runs' },
  { entry: 'operations', name: 'operations', paths: ['/operations'], needs: 'read_runs' },
  { entry: 'operations', name: 'incidents', paths: ['/incidents'], needs: 'read_runs' },
  { entry: 'operations', name: 'stops', paths: ['/stops'], needs: 'read_approvals' },
  { entry: 'dashboard', name: 'dashboard', paths: ['/dashboard'], needs: 'audit' },
  { entry: 'dashboard', name: 'alerts', paths: ['/alerts'], needs: 'read_approvals' },
  { entry: 'dashboard', name: 'readiness', paths: ['/readiness'], needs: 'read_config' },
  { entry: 'audit', name: 'audit', paths: ['/audit'], needs: 'audit' },
  { entry: 'audit', name: 'proof', paths: ['/integrity'], needs: 'audit' },
  { entry: 'audit', name: 'retention', paths: ['/retention'], needs: 'audit' },
  { entry: 'audit', name: 'erasure', paths: ['/erasure'], needs: 'configure' },
  { entry: 'tools', name: 'tools', paths: ['/tools', '/new/tool'], needs: 'read_config' },
  { entry: 'tools', name: 'contexts', paths: ['/contexts', '/new/context'], needs: 'read_config' },
  { entry: 'tools', name: 'servers', paths: ['/servers', '/new/server', '/new/api'], needs: 'read_config' },
  { entry: 'tools', name: 'credentials', paths: ['/credentials'], needs: 'read_config' },
  { entry: 'tools', name: 'autonomy', paths: ['/autonomy'], needs: 'read_approvals' },
  { entry: 'tools', name: 'changes', paths: ['/changes'], needs: 'read_config' },
  { entry: 'tools', name: 'connect', paths: ['/connect'], needs: 'configure' },
  { entry: 'settings', name: 'people', paths: ['/people'], needs: 'read_config' },
  { entry: 'settings', name: 'notifications', paths: ['/notifications'], needs: 'read_config' },
  { entry: 'settings', name: 'account', paths: ['/account'], needs: 'read_runs' },
] as const satisfies { entry: Entry; name: string; paths: string[]; needs: Permission }[];

export type Section = (typeof SECTIONS)[number];

export function sectionsOf(person: Person): Section[] {
  return SECTIONS.filter((section) => can(person, section.needs));
}

export function sectionAt(sections: Section[], pathname: string): Section | undefined {
  return sections.find(({ paths }) =>
    paths.some((path) => pathname === path || pathname.startsWith(`${path}/`)),
  );
}

/** Only an approver has work in the inbox. */
export function homeOf(person: Person): string {
  return can(person, 'decide') ? '/inbox' : '/runs';
}
