import { getOutline } from '@/lib/services/timeline/get-outline';
import { query } from '@/lib/web/query';

export const GET = query((gate, person, input) => getOutline(gate, person, input.run, input));
