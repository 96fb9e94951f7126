import clsx from 'clsx';
import type { ComponentProps } from 'react';

// Below 16 pixels, a phone's browser zooms in on the focused control.
const CONTROL =
  'min-w-0 rounded-md border border-line-strong bg-surface px-2.5 placeholder:text-muted focus-visible:-outline-offset-1 aria-invalid:border-danger max-md:text-[1rem]';

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return <input {...rest} className={clsx(CONTROL, 'h-8 max-md:h-10', className)} />;
}

export function SearchInput({ label, ...rest }: ComponentProps<'input'> & { label: string }) {
  return <Input type="search" aria-label={label} placeholder={label} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<'textarea'>) {
  return <textarea rows={3} {...rest} className={clsx(CONTROL, 'py-1.5', className)} />;
}

export function Select({ className, ...rest }: ComponentProps<'select'>) {
  return <select {...rest} className={clsx(CONTROL, 'h-8 max-md:h-10', className)} />;
}
