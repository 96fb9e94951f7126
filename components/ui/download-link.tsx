import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonStyle } from './button-style';

export function DownloadLink({ href, name, children }: { href: string; name?: string; children: ReactNode }) {
  return (
    <a href={href} download={name ?? true} className={`${buttonStyle({ size: 'sm' })} print:hidden`}>
      <Download aria-hidden />
      {children}
    </a>
  );
}
