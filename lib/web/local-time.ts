/** An instant as a `datetime-local` control takes it: in the reader's zone, which it does not name. */
export function localTime(iso = ''): string {
  const date = new Date(iso);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
