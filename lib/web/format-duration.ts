const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1_000],
] as const;

const formats = new Map<string, Intl.NumberFormat>();

function inUnit(locale: string, unit: string, amount: number): string {
  const key = `${locale} ${unit}`;
  const unitDisplay = locale === 'en' ? 'narrow' : 'short';
  const format = formats.get(key) ?? new Intl.NumberFormat(locale, { style: 'unit', unit, unitDisplay });
  formats.set(key, format);
  return format.format(amount);
}

/** The largest unit, and the next one while it still matters: `340ms`, `4m 5s`, `23m`, `2h 10m`. */
export function formatDuration(ms: number, locale: string): string {
  const index = UNITS.findIndex(([, size]) => ms >= size);
  const [major, minor] = [UNITS[index], UNITS[index + 1]];
  if (!major) return inUnit(locale, 'millisecond', Math.max(0, Math.floor(ms)));
  const whole = Math.floor(ms / major[1]);
  const first = inUnit(locale, major[0], whole);
  const rest = minor && whole < 10 ? Math.floor((ms % major[1]) / minor[1]) : 0;
  return minor && rest > 0 ? `${first} ${inUnit(locale, minor[0], rest)}` : first;
}
