'use client';

import { useFormatter, useLocale, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { AgentText } from '@/components/ui/agent-text';
import { AXIS, lookOf, TOOLTIP } from './looks';

export interface Series {
  name: string;
  /** Null is a gap. */
  points: [ms: number, value: number | null][];
}

interface TimeChartProps {
  title: string;
  unit?: string;
  series: Series[];
  /** A moment to mark, such as the call's. */
  mark?: { at: number; label: string };
  /** The axis reaches at least this far. */
  until?: number;
  note?: ReactNode;
  /** The reader's by default. */
  timeZone?: string;
}

const HOUR_MS = 3_600_000;
const DOTS_UP_TO = 40;

function ticksFor(spanMs: number): Intl.DateTimeFormatOptions {
  if (spanMs > 48 * HOUR_MS) return { month: 'short', day: 'numeric' };
  return {
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    ...(spanMs < HOUR_MS / 4 && { second: '2-digit' }),
  };
}

export function TimeChart({ title, unit, series, mark, until, note, timeZone }: TimeChartProps) {
  const t = useTranslations('common');
  const [locale, formatter] = [useLocale(), useFormatter()];
  const rows = new Map<number, Record<string, number | null>>();
  series.forEach(({ points }, position) => {
    for (const [at, value] of points) rows.set(at, { ...rows.get(at), at, [position]: value });
  });
  const times = [...rows.keys()].sort((left, right) => left - right);
  const domain = [
    Math.min(times[0] ?? 0, mark?.at ?? Infinity),
    Math.max(times.at(-1) ?? 0, until ?? 0),
  ] as const;
  const clock = new Intl.DateTimeFormat(locale, { ...ticksFor(domain[1] - domain[0]), timeZone });
  const number = (value: unknown, notation?: 'compact') =>
    formatter.number(Number(value), { notation, maximumSignificantDigits: 3 });
  const empty = series.every(({ points }) => points.every(([, value]) => value === null));

  return (
    <figure className="min-w-0 rounded-lg border p-3">
      <figcaption className="font-medium">
        <AgentText text={title} foldAt={120} />
        {unit && <AgentText text={` (${unit})`} foldAt={40} className="text-muted font-normal" />}
      </figcaption>
      {empty ? (
        <p className="text-muted grid h-40 place-items-center">{t('noData')}</p>
      ) : (
        <LineChart
          responsive
          title={title}
          data={times.map((at) => rows.get(at))}
          className="h-40 w-full"
          margin={{ top: 18, right: 20 }}
        >
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          <XAxis
            {...AXIS}
            dataKey="at"
            type="number"
            domain={domain}
            minTickGap={24}
            ticks={timeZone ? times : undefined}
            tickFormatter={(at) => clock.format(at)}
          />
          <YAxis {...AXIS} width="auto" tickFormatter={(value) => number(value, 'compact')} />
          <Tooltip
            {...TOOLTIP}
            labelFormatter={(at) => clock.format(Number(at))}
            formatter={(value) => number(value)}
          />
          {mark && (
            <ReferenceLine
              x={mark.at}
              stroke="var(--color-ink)"
              label={{ value: mark.label, position: 'top', ...AXIS.tick }}
            />
          )}
          {series.map(({ name, points }, position) => (
            <Line
              key={position}
              {...lookOf(position)}
              name={name}
              dataKey={String(position)}
              strokeWidth={1.5}
              connectNulls={points.every(([, value]) => value !== null)}
              dot={points.length <= DOTS_UP_TO && { r: 1.5, strokeDasharray: 'none' }}
              isAnimationActive={false}
            />
          ))}
        </LineChart>
      )}
      {series.length > 1 && (
        <ul className="text-muted mt-1 flex flex-wrap gap-x-3 text-xs">
          {series.map(({ name }, position) => (
            <li key={position} className="flex items-center gap-1.5">
              <svg aria-hidden width="20" height="2">
                <line x2="20" y1="1" y2="1" strokeWidth="2" {...lookOf(position)} />
              </svg>
              <AgentText text={name} foldAt={60} />
            </li>
          ))}
        </ul>
      )}
      {note && <p className="text-muted mt-1 text-xs">{note}</p>}
    </figure>
  );
}
