'use client';

import clsx from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ComponentProps } from 'react';
import { type ButtonLook, buttonStyle } from './button-style';
import { Tooltip } from './tooltip';

interface ButtonProps extends ButtonLook, Omit<ComponentProps<'button'>, 'disabled'> {
  /** The only way to disable a button. It stays focusable, and says this on hover, focus or tap. */
  disabledReason?: string;
  busy?: boolean;
}

export function Button({
  variant,
  size,
  disabledReason,
  busy,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps) {
  const inert = Boolean(disabledReason) || busy;
  return (
    <Tooltip content={disabledReason} openOnTap>
      <button
        type="button"
        {...rest}
        aria-disabled={inert || undefined}
        aria-description={disabledReason}
        aria-busy={busy || undefined}
        className={clsx(buttonStyle({ variant, size }), className)}
        onClick={inert ? (event) => event.preventDefault() : onClick}
      >
        {busy && <LoaderCircle aria-hidden className="motion-safe:animate-spin" />}
        {children}
      </button>
    </Tooltip>
  );
}
