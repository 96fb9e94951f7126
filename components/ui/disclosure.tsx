'use client';

import { ChevronRight } from 'lucide-react';
import { Collapsible } from 'radix-ui';
import type { ReactNode } from 'react';

interface DisclosureProps {
  summary: ReactNode;
  defaultOpen?: boolean;
  className?: string;
  /** Mounted only while it is open. */
  children: ReactNode;
}

export function Disclosure({ summary, defaultOpen, className, children }: DisclosureProps) {
  return (
    <Collapsible.Root defaultOpen={defaultOpen} className={className}>
      <Collapsible.Trigger className="group text-muted hover:text-ink flex min-h-6 items-center gap-1 rounded text-left">
        <ChevronRight aria-hidden className="size-3.5 shrink-0 group-data-[state=open]:rotate-90" />
        {summary}
      </Collapsible.Trigger>
      <Collapsible.Content className="pt-1.5">{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
