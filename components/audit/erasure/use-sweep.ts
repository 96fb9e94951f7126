import { useEffect, useRef, useState } from 'react';
import { eraseTextAction } from '@/app/(console)/(audit)/erasure/actions';
import { useSend } from '@/components/ui/use-send';
import type { ErasedText } from '@/lib/services/audit/erase-text/erase-text';
import type { Finding } from '@/lib/views/audit/erasure/findings';
import { unwrap } from '@/lib/web/client';

interface Asked {
  containing: string;
  whole_word: boolean;
  dry_run: boolean;
  reason?: string;
}

export interface Swept {
  asked: Asked;
  findings: Finding[];
  searched: number;
  runs: number;
  isWhole: boolean;
}

/** Takes a search or an erasure through its steps. It stops when the page is left, since only the page knows the text. */
export function useSweep(onFirstStep: () => void) {
  const [swept, setSwept] = useState<Swept>();
  const wanted = useRef(false);
  const stop = () => void (wanted.current = false);
  useEffect(() => stop, []);
  const send = useSend({
    gcTime: 0,
    async mutationFn(asked: Asked) {
      wanted.current = true;
      let sofar: Swept = { asked, findings: [], searched: 0, runs: 0, isWhole: false };
      if (asked.dry_run) setSwept(undefined);
      for (let cursor: string | null | undefined; cursor !== null && wanted.current;) {
        const step: ErasedText = await unwrap(eraseTextAction({ ...asked, cursor }));
        if (!cursor) onFirstStep();
        cursor = step.next_cursor;
        const [findings, searched] = [
          [...sofar.findings, ...step.items],
          sofar.searched + step.runs_searched,
        ];
        sofar = { asked, findings, searched, runs: step.runs ?? sofar.runs, isWhole: cursor === null };
        setSwept(sofar);
      }
    },
  });
  return { swept, stop, start: send.mutate, isPending: send.isPending, error: send.error, reset: send.reset };
}
