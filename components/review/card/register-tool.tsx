import { Wrench } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { useState } from 'react';
import { registerToolAction } from '@/app/(console)/(review)/approvals/actions';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState } from '@/components/ui/error-state';
import { Notice } from '@/components/ui/notice';
import { useSend } from '@/components/ui/use-send';
import { TOOL_ACTIONS, type ToolAction } from '@/lib/core/vocabulary';
import type { Card } from '@/lib/views/review/types';
import { unwrap } from '@/lib/web/client';

/** For an admin, on a request whose tool nobody has registered. */
export function RegisterTool({ card: { approval_id, tool, context } }: { card: Card }) {
  const t = useTranslations('card.register');
  const [open, setOpen] = useState(false);
  const register = useSend({
    mutationFn: (action: ToolAction) => unwrap(registerToolAction(approval_id, action)),
  });
  if (register.data) {
    const { status, change_id = '' } = register.data;
    const waits = status === 'waiting';
    return (
      <Notice tone="accent" icon={Wrench} role="status">
        {t(waits ? 'waits' : 'done')}{' '}
        <Link
          href={waits ? `/changes/${change_id}` : `/tools/${encodeURIComponent(tool)}`}
          prefetch={false}
          className="link"
        >
          {t(waits ? 'seeChange' : 'seeTool')}
        </Link>
      </Notice>
    );
  }
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      title={t('title', { tool })}
      trigger={
        <Button size="sm" className="self-start">
          <Wrench aria-hidden />
          {t('open')}
        </Button>
      }
    >
      <div className="flex flex-col gap-3">
        <p className="text-muted wrap-anywhere">{t('about', { context })}</p>
        {TOOL_ACTIONS.map((action) => (
          <div key={action} className="grid items-center gap-x-3 gap-y-1 md:grid-cols-[12rem_1fr]">
            <Button
              className="max-md:h-12"
              busy={register.isPending && register.variables === action}
              onClick={() => register.mutate(action)}
            >
              {t(`${action}.label`)}
            </Button>
            <p className="text-muted">{t(`${action}.means`)}</p>
          </div>
        ))}
        {register.error && <ErrorState error={register.error} />}
      </div>
    </Dialog>
  );
}
