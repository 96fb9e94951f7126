import clsx from 'clsx';
import type { ComponentProps } from 'react';
import { type Tone, TONE_GROUND, TONE_TEXT } from './tone';

export function Badge({ tone = 'neutral', className, ...rest }: ComponentProps<'span'> & { tone?: Tone }) {
  return (
    <span
      {...rest}
      className={clsx(
        'relative inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium whitespace-nowrap [&_svg]:size-3',
        TONE_GROUND[tone],
        TONE_TEXT[tone],
        className,
      )}
    />
  );
}
