'use client';

import clsx from 'clsx';
import { LoaderCircle } from 'lucide-react';
import { type ComponentProps, type KeyboardEvent, type MouseEvent, useRef } from 'react';
import { type ButtonLook, buttonStyle } from './button-style';
import { Tooltip } from './tooltip';

interface ButtonProps extends ButtonLook, Omit<ComponentProps<'button'>, 'disabled'> {
  /** The only way to disable a button. It stays focusable, and says this on hover, focus or tap. */
  disabledReason?: string;
  busy?: boolean;
  /** Quick presses each count, as for a step forward. Otherwise a double click or a held key is one press. */
  repeats?: boolean;
}

export function Button({
  variant,
  size,
  disabledReason,
  busy,
  repeats,
  className,
  children,
  onClick,
  onKeyDown,
  ...rest
}: ButtonProps) {
  const inert = Boolean(disabledReason) || busy;
  const awaitsDrawing = useRef(false);
  function press(event: MouseEvent<HTMLButtonElement>) {
    // The second click of two may also land on a button that the first one brought under the pointer.
    const isSecond = event.detail > 1 || awaitsDrawing.current;
    if (inert || (isSecond && !repeats)) return event.preventDefault();
    awaitsDrawing.current = true;
    queueMicrotask(() => (awaitsDrawing.current = false));
    onClick?.(event);
  }
  function pressKey(event: KeyboardEvent<HTMLButtonElement>) {
    if (event.key === 'Enter' && event.repeat && !repeats) event.preventDefault();
    onKeyDown?.(event);
  }
  return (
    <Tooltip content={disabledReason} openOnTap>
      <button
        type="button"
        {...rest}
        aria-disabled={inert || undefined}
        aria-description={disabledReason}
        aria-busy={busy || undefined}
        className={clsx(buttonStyle({ variant, size }), className)}
        onClick={press}
        onKeyDown={pressKey}
      >
        {busy && <LoaderCircle aria-hidden className="motion-safe:animate-spin" />}
        {children}
      </button>
    </Tooltip>
  );
}
