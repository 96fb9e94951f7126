import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import { previewEditAction } from '@/app/(console)/(review)/approvals/actions';
import type { JsonObject } from '@/lib/core/json';
import { describeTarget, wholePreview } from '@/lib/views/review/card-rows';
import type { Card } from '@/lib/views/review/types';
import { unwrap } from '@/lib/web/client';

const PAUSE_MS = 250;

/** Policy's verdict on what is typed. The last one stays in view until the next arrives; `checking` says so. */
export function usePreview(card: Card, params: JsonObject | undefined) {
  const text = useMemo(() => params && JSON.stringify(params), [params]);
  const [asked, setAsked] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setAsked(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);

  const query = useQuery({
    queryKey: ['preview', card.approval_id, asked],
    async queryFn() {
      const verdict = await unwrap(previewEditAction(card.approval_id, asked ?? ''));
      if (!verdict.ok) return { refusal: verdict };
      const { approvers_required, grounds, limits, description, cautions, risk_level } = verdict;
      const edited: Card = {
        ...card,
        approvers_required,
        grounds,
        is_replacement: true,
        limits,
        gaps: cautions.gaps,
        risk_level,
        params: asked ?? card.params,
        registration: { ...description, preview: wholePreview(description, verdict.target) },
        target: describeTarget(
          verdict.target,
          description,
          JSON.parse(asked ?? '') as JsonObject,
          new Date().toISOString(),
        ),
      };
      return { edited, cautions, targetVersion: verdict.target_version };
    },
    enabled: asked !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const shown = text === undefined ? undefined : query;
  return {
    edited: shown?.data?.edited,
    cautions: shown?.data?.cautions,
    targetVersion: shown?.data?.targetVersion,
    refusal: shown?.data?.refusal,
    error: shown?.error,
    askAgain: query.refetch,
    checking: text !== undefined && (asked !== text || query.isPlaceholderData || query.isPending),
  };
}

export type Preview = ReturnType<typeof usePreview>;
