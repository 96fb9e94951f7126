import type { AdminEntry } from './calls';

/** The events of one deed, newest first. */
export type AdminLine = [AdminEntry, ...AdminEntry[]];

const isOneErasure = (a: AdminEntry, b: AdminEntry) =>
  [a, b].every(({ event_type }) => event_type === 'blob_erased') &&
  a.at === b.at &&
  a.actor === b.actor &&
  a.payload.stream_id === b.payload.stream_id;

/** An erasure logs an event for each blob, and reads as one line for each run. */
export function adminLines(entries: AdminEntry[]): AdminLine[] {
  const lines: AdminLine[] = [];
  for (const entry of entries) {
    const last = lines.at(-1);
    if (last && isOneErasure(last[0], entry)) last.push(entry);
    else lines.push([entry]);
  }
  return lines;
}
