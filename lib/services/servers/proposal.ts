import type { JsonObject } from '@/lib/core/json';
import type { EntryKind } from '@/lib/domain/change/edits';
import type { EntryEdit } from '@/lib/services/changes/propose';

/** The input of `proposeChange`. Nothing about a server changes in any other way. */
export interface Proposal {
  base_version: number;
  edits: EntryEdit[];
  reason?: string;
  dry_run?: boolean;
}

export function edit(kind: EntryKind, name: string, value: object | null): EntryEdit {
  return { kind, name, value: JSON.parse(JSON.stringify(value)) as JsonObject | null };
}
