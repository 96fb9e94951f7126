import { useQueryClient } from '@tanstack/react-query';
import { progressQuery, refreshInbox } from '@/components/review/card/queries';
import { useSend } from '@/components/ui/use-send';
import { unwrap } from '@/lib/web/client';
import type { Result } from '@/lib/web/result';

/** Sends something about a request, and is done once the card shows it. */
export function useSay<Said>(id: string, action: (id: string, said: Said) => Promise<Result<unknown>>) {
  const client = useQueryClient();
  return useSend({
    mutationFn: (said: Said) => unwrap(action(id, said)),
    onSettled() {
      refreshInbox(client);
      return client.invalidateQueries({ queryKey: progressQuery(id).queryKey });
    },
  });
}
