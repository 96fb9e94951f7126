import type { ComponentProps } from 'react';

export function Checkbox({ label, ...rest }: ComponentProps<'input'> & { label: string }) {
  return (
    <label className="flex min-h-6 items-center gap-2">
      <input {...rest} type="checkbox" className="accent-accent size-4 shrink-0" />
      {label}
    </label>
  );
}
