import type { Json } from '@/lib/core/json';
import type { StepState } from '@/lib/domain/run/state';
import { rowOf } from '@/lib/views/runs/rows';
import type { StepRow } from '@/lib/views/runs/types';
import type { Entry } from './entries';
import type { Part } from './parts';

/** How many steps the console reads at a time. */
export const CONVERSATION_PAGE = 50;

const SHOWN_CHARS = 100_000;
export const SHOWN_PARTS = 1_000;

/** `clipped` says that the raw record has more. `row` has who decided, and how long that took. */
export type ShownEntry = Entry & { row?: StepRow; clipped?: true };

export function shownOf(entry: Entry, step: StepState): ShownEntry {
  let clipped: true | undefined;
  function text(whole: string): string {
    if (whole.length <= SHOWN_CHARS) return whole;
    clipped = true;
    return `${whole.slice(0, SHOWN_CHARS).toWellFormed()}…`;
  }
  function value<Value extends Json | undefined>(whole: Value): Value | string {
    const json = typeof whole === 'string' ? whole : (JSON.stringify(whole) ?? '');
    return json.length > SHOWN_CHARS ? text(json) : whole;
  }
  const part = <Each extends Part>(each: Each): Each =>
    'text' in each
      ? { ...each, text: text(each.text) }
      : 'value' in each
        ? { ...each, value: value(each.value) }
        : each;

  if (entry.kind === 'turn') {
    const unread = entry.unread && { input: value(entry.unread.input), output: value(entry.unread.output) };
    if (Math.max(entry.heard.length, entry.parts.length) > SHOWN_PARTS) clipped = true;
    const heard = entry.heard.slice(-SHOWN_PARTS).map(part);
    return { ...entry, heard, parts: entry.parts.slice(0, SHOWN_PARTS).map(part), unread, clipped };
  }
  const row = rowOf(step, () => undefined);
  return entry.kind === 'call'
    ? {
        ...entry,
        row,
        params: value(entry.params),
        proposed: value(entry.proposed),
        result: value(entry.result),
        clipped,
      }
    : { ...entry, row };
}
