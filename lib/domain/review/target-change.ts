import { stringify } from 'yaml';
import type { Json } from '@/lib/core/json';
import type { TargetState } from '@/lib/domain/policy/types';
import { lineDiff, type LineDiff } from './line-diff';
/** How a target differs from an earlier reading of it. */
export interface TargetChange {
  versions: [was: Json, now: Json];
  diff: LineDiff;
}

// YAML keeps a text's lines apart, so a change to a file shows line by line.
const linesOf = ({ state, current }: TargetState & { state: 'present' | 'absent' }) =>
  state === 'absent' ? '' : stringify(current, { lineWidth: 0, aliasDuplicateObjects: false });

/** `content` stands in for an earlier state of which only the version is known. */
export function targetChange(
  was?: TargetState,
  now?: TargetState,
  content?: TargetState,
): TargetChange | undefined {
  if (!was || !now || was.state === 'unreadable' || now.state === 'unreadable') return undefined;
  const shown =
    was.state === 'present' && was.current === null && content?.state === 'present' ? content : was;
  return { versions: [was.version, now.version], diff: lineDiff(linesOf(shown), linesOf(now)) };
}
