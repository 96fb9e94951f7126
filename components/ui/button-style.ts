import clsx from 'clsx';

const VARIANTS = {
  primary: 'border-transparent bg-accent text-on-solid hover:bg-accent/90',
  secondary: 'border-line-strong bg-surface hover:bg-sunken',
  ghost: 'border-transparent text-muted hover:bg-sunken hover:text-ink',
  danger: 'border-line-strong bg-surface text-danger hover:bg-danger-soft',
  destructive: 'border-transparent bg-danger text-on-solid hover:bg-danger/90',
};

const SIZES = {
  sm: 'h-7 px-2 text-xs max-md:h-8',
  md: 'h-8 px-3 max-md:h-10',
  lg: 'h-11 px-4 text-base',
  icon: 'size-7',
};

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** Also for a link that should look like a button. */
export function buttonStyle({ variant = 'secondary', size = 'md' }: ButtonLook = {}): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap',
    'select-none aria-disabled:cursor-not-allowed aria-disabled:opacity-55 [&_svg]:size-3.5 [&_svg]:shrink-0',
    VARIANTS[variant],
    SIZES[size],
  );
}
