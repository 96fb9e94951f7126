'use client';

import clsx from 'clsx';
import { X } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { Dialog as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { buttonStyle } from './button-style';

interface DialogProps {
  open: boolean;
  onOpenChange(open: boolean): void;
  title: ReactNode;
  description?: ReactNode;
  /** The button that opens it, and gets the focus back. */
  trigger?: ReactElement;
  wide?: boolean;
  children: ReactNode;
}

/** On a phone it is a sheet at the bottom edge. A click outside does not close it, since that would wipe what was typed. */
export function Dialog({ open, onOpenChange, title, description, trigger, wide, children }: DialogProps) {
  const t = useTranslations('common');
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="bg-scrim fixed inset-0 z-40" />
        <Radix.Content
          {...(!description && { 'aria-describedby': undefined })}
          onInteractOutside={(event) => event.preventDefault()}
          className={clsx(
            'bg-surface fixed inset-x-0 bottom-0 z-40 max-h-[90dvh] overflow-y-auto rounded-t-xl border p-4 shadow-xl outline-none',
            'pb-[max(1rem,env(safe-area-inset-bottom))] md:top-[12vh] md:bottom-auto md:mx-auto md:max-h-[78vh] md:rounded-xl md:p-5',
            wide ? 'md:max-w-2xl' : 'md:max-w-md',
          )}
        >
          <Radix.Title className="pr-8 text-base font-semibold">{title}</Radix.Title>
          {description && <Radix.Description className="text-muted mt-1">{description}</Radix.Description>}
          <div className="mt-4">{children}</div>
          <Radix.Close
            aria-label={t('close')}
            className={clsx(buttonStyle({ variant: 'ghost', size: 'icon' }), 'absolute top-3.5 right-3.5')}
          >
            <X aria-hidden />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
