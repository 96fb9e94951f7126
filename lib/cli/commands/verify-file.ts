import type { Trust } from '@/lib/proof/anchor';
import { parseDocument } from '@/lib/proof/document';
import { checkEventProof } from '@/lib/proof/event-proof';
import { checkBundle } from '@/lib/proof/verify-bundle';
import { fromFile } from '@/lib/cli/proof-files';
import { counted, print } from '@/lib/cli/terminal';

export const CONSISTENCY_ONLY =
  'Only consistency was checked, since anyone can make a key and sign with it. Give --public-key to check who signed.';

export function verifyFile(path: string, trust: Trust): void {
  const checked = fromFile(path, (text) => {
    const document = parseDocument('bundle', text);
    return document.format === 'trisluice.proof'
      ? checkEventProof(document, trust)
      : checkBundle(document, trust);
  });
  const { events, kept_seal } = checked;
  const { run_id, tenant_id, seal } = 'proof' in checked ? checked.proof : checked;
  print(
    `OK: ${counted(events.length, 'event')} of run ${run_id} in ${tenant_id}, under seal ${seal.number} of ${seal.sealed_at}.`,
  );
  print(checked.trusted_key ? 'It is signed by a key that you trust.' : CONSISTENCY_ONLY);
  if (kept_seal?.covers) print(`The kept seal ${kept_seal.number} holds these events.`);
  else if (kept_seal)
    print(`Its seal grew from the kept seal ${kept_seal.number}, which is older than the run’s last event.`);
  const { signed, unsigned } = checked.votes;
  for (const { seq, tool, email, fingerprint, confirmed_by } of signed) {
    const confirmer = confirmed_by === 'operator' ? 'the operator' : confirmed_by;
    print(
      `Event ${seq}: ${email} approved ${tool}, signed with passkey ${fingerprint}, which ${confirmer} confirmed.`,
    );
  }
  if (unsigned > 0) print(`Not signed with a passkey: ${counted(unsigned, 'approval')}.`);
  for (const { digest, actor, erased_at } of 'erasures' in checked ? checked.erasures : []) {
    print(`Blob ${digest} was erased by ${actor} at ${erased_at}.`);
  }
}
