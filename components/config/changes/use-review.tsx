'use client';

import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { proposeChangeAction } from '@/app/(console)/(config)/changes/actions';
import { changeLink } from '@/components/config/links';
import { useSend } from '@/components/ui/use-send';
import type { EntryEdit, ProposedChange } from '@/lib/services/config/changes/propose-change';
import { unwrap } from '@/lib/web/client';
import { ReviewDialog } from './review-dialog';

/** `base_version` is the version that the page was read at. */
export interface Proposal {
  base_version: number;
  edits: EntryEdit[];
}

interface ReviewOptions {
  /** The change holds. By default the page is read again. One that has to wait leads to its own page. */
  onApplied?(saved: ProposedChange, proposal: Proposal): void;
  /** It holds, or waits for a second admin. */
  onSaved?(): void;
  onRefused?(error: Error): void;
}

const propose = (input: object) => unwrap(proposeChangeAction(JSON.stringify(input)));

/** The step between an edit and its saving. Render `dialog`, call `start`, and show `error`. */
export function useReview({ onApplied, onSaved, onRefused }: ReviewOptions = {}) {
  const router = useRouter();
  const [reason, setReason] = useState('');
  const preview = useSend({
    mutationFn: (proposal: Proposal) => propose({ ...proposal, dry_run: true }),
    onError: (error) => onRefused?.(error),
  });
  const save = useSend({
    mutationFn: (input: Proposal & { reason?: string }) => propose(input),
    onSuccess(saved, proposal) {
      setReason('');
      onSaved?.();
      if (saved.change_id) return router.push(changeLink(saved.change_id));
      preview.reset();
      if (onApplied) onApplied(saved, proposal);
      else router.refresh();
    },
    onError(error) {
      preview.reset();
      onRefused?.(error);
    },
  });

  const dialog = preview.isSuccess && (
    <ReviewDialog
      change={preview.data}
      saving={save.isPending || save.isSuccess}
      reason={reason}
      onReason={setReason}
      onSave={(reason) => save.mutate({ ...preview.variables, reason })}
      onClose={preview.reset}
    />
  );
  function reset() {
    save.reset();
    preview.reset();
  }
  function start(proposal: Proposal) {
    save.reset();
    preview.mutate(proposal);
  }
  return { start, reset, dialog, busy: preview.isPending, error: preview.error ?? save.error };
}
