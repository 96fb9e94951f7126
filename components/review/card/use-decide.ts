import { useQueryClient } from '@tanstack/react-query';
import { decideAction } from '@/app/(console)/(review)/approvals/actions';
import { sign } from '@/components/people/passkeys/authenticator';
import { useSend } from '@/components/ui/use-send';
import type { JsonObject } from '@/lib/core/json';
import type { GrantRequest } from '@/lib/core/wire';
import type { Signing } from '@/lib/domain/passkeys/relying-party';
import type { AfterRejection } from '@/lib/domain/run/events';
import type { Card } from '@/lib/views/review/types';
import { unwrap } from '@/lib/web/client';
import { OBSTACLES_KEY, progressQuery, refreshInbox } from './queries';

export interface Rejection {
  reason?: string;
  then: AfterRejection;
}

export type Decision =
  | { kind: 'approve'; grant?: GrantRequest; signing?: Signing }
  | ({ kind: 'reject' } & Rejection)
  | { kind: 'edit'; params: JsonObject; reason?: string; target_version?: string };

/** A recorded decision. After an edit, `approval_id` is the replacement's. */
export interface Decided {
  card_id: string;
  approval_id: string;
  tool: string;
}

/** Every decision names the hash of the card that is on the screen. */
export function useDecide(
  { approval_id: card_id, action_hash, tool, challenge }: Card,
  onDecided: (decided: Decided) => void,
) {
  const client = useQueryClient();
  const mutation = useSend({
    async mutationFn(decision: Decision) {
      const signing = decision.kind === 'approve' ? decision.signing : undefined;
      const passkey = challenge && signing && (await sign(challenge, signing));
      return unwrap(
        decideAction(card_id, JSON.stringify({ ...decision, signing: undefined, passkey, action_hash })),
      );
    },
    onSuccess: ({ approval_id }) => onDecided({ card_id, approval_id, tool }),
    onError() {
      void client.invalidateQueries({ queryKey: [OBSTACLES_KEY] });
      return client.invalidateQueries({ queryKey: ['preview', card_id] });
    },
    onSettled() {
      refreshInbox(client);
      void client.invalidateQueries({ queryKey: progressQuery(card_id).queryKey });
    },
  });
  return {
    send: mutation.mutate,
    error: mutation.error,
    /** It stays so after a success, until the card shows what came of it. */
    busy: mutation.isPending || mutation.isSuccess,
    /** Those of the last edit that was sent. */
    params: mutation.variables?.kind === 'edit' ? mutation.variables.params : undefined,
  };
}

export type Decider = ReturnType<typeof useDecide>;
