import type { ReactNode } from 'react';
import { Logo } from '@/components/shell/brand';
import { LanguageSwitch } from '@/components/shell/language-switch';

export default function EntryLayout({ children }: { children: ReactNode }) {
  return (
    <main className="bg-canvas flex min-h-dvh flex-col items-center gap-6 px-4 pt-[12vh] pb-8">
      <p className="flex items-center gap-2.5 text-lg font-semibold tracking-tight">
        <Logo size={28} />
        Trisluice
      </p>
      <div className="bg-surface w-full max-w-sm rounded-xl border p-6 shadow-xs">{children}</div>
      <LanguageSwitch />
    </main>
  );
}
