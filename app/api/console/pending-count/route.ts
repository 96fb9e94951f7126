import { countPending } from '@/lib/services/approvals/count';
import { query } from '@/lib/web/query';

export const GET = query((gate, person) => countPending(gate, person));
