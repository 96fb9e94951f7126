import clsx from 'clsx';
import type { ComponentProps } from 'react';

/** It takes the colour of its surroundings, so it can stand inside any button. */
export function Kbd({ className, ...rest }: ComponentProps<'kbd'>) {
  return (
    <kbd
      {...rest}
      className={clsx(
        'inline-flex h-4.5 min-w-4.5 items-center justify-center rounded border border-current/30 px-1 font-sans text-[0.6875rem] font-normal',
        className,
      )}
    />
  );
}
