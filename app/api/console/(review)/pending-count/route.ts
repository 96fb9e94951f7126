import { countNeeds } from '@/lib/services/review/needs';
import { query } from '@/lib/web/query';

export const GET = query((gate, person) => countNeeds(gate, person));
