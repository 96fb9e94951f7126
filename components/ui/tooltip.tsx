'use client';

import { Tooltip as Radix } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';

interface TooltipProps {
  /** With none the child stands alone, and keeps its focus when some arrives. */
  content: ReactNode;
  /** A finger cannot hover. For a child whose tap does nothing else. */
  openOnTap?: boolean;
  children: ReactElement;
}

export function Tooltip({ content, openOnTap, children }: TooltipProps) {
  const [open, setOpen] = useState(false);
  return (
    <Radix.Root open={open && Boolean(content)} onOpenChange={setOpen}>
      <Radix.Trigger
        asChild
        onClick={(event) => {
          if (!openOnTap || !content) return;
          event.preventDefault();
          setOpen(true);
        }}
      >
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="bg-ink text-surface z-50 max-w-72 rounded-md px-2 py-1 text-xs shadow-md"
        >
          {content}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
