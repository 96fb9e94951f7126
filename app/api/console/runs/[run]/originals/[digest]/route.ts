import { getOriginal } from '@/lib/services/timeline/get-original';
import { query } from '@/lib/web/query';

export const GET = query((gate, person, input) => getOriginal(gate, person, input.run, input));
