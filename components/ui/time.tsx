'use client';

import clsx from 'clsx';
import { useFormatter, useLocale } from 'next-intl';
import { useHydrated, useNow } from './use-now';

const FORMATS = {
  dateTime: { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' },
  time: { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' },
  full: { dateStyle: 'medium', timeStyle: 'long', hourCycle: 'h23' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

const formatters = new Map<string, Intl.DateTimeFormat>();

function inReadersZone(iso: string, locale: string, format: keyof typeof FORMATS): string {
  const date = new Date(iso);
  const withYear = format === 'dateTime' && date.getFullYear() !== new Date().getFullYear();
  const key = `${locale} ${format} ${withYear}`;
  const formatter =
    formatters.get(key) ??
    new Intl.DateTimeFormat(locale, { ...FORMATS[format], ...(withYear && { year: 'numeric' }) });
  formatters.set(key, formatter);
  return formatter.format(date);
}

function Relative({ iso }: { iso: string }) {
  const now = useNow();
  const formatter = useFormatter();
  return now === undefined ? null : formatter.relativeTime(new Date(iso), now);
}

interface TimeProps {
  value: string;
  format?: keyof typeof FORMATS | 'relative';
  className?: string;
}

/** Only the browser knows the reader's zone, so until it takes over the time holds its place unseen. */
export function Time({ value, format = 'dateTime', className }: TimeProps) {
  const locale = useLocale();
  if (!useHydrated()) {
    return (
      <time dateTime={value} className={clsx('invisible tabular-nums', className)}>
        {value.slice(11, 19)}
      </time>
    );
  }
  return (
    <time
      dateTime={value}
      title={inReadersZone(value, locale, 'full')}
      className={clsx('tabular-nums', className)}
    >
      {format === 'relative' ? <Relative iso={value} /> : inReadersZone(value, locale, format)}
    </time>
  );
}

const ISO_TIME = /(\d{4}-\d\d-\d\dT[\d:.]+Z)/;

/** A sentence that the gate stored, with each time in it shown in the reader's zone. */
export function WithTimes({ text }: { text: string }) {
  return text
    .split(ISO_TIME)
    .map((piece, at) => (at % 2 === 1 && Date.parse(piece) ? <Time key={at} value={piece} /> : piece));
}
