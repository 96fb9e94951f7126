import { explainCall } from '@/lib/services/audit/explain';
import { proveCall } from '@/lib/services/audit/prove-call';
import { download } from '@/lib/web/query';

export const GET = download(
  async (gate, person, { run, step }) =>
    (await proveCall(gate, person, await explainCall(gate, person, run, step))).proof,
);
