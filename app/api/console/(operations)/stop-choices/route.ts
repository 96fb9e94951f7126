import { listStopChoices } from '@/lib/services/operations/list-stops';
import { query } from '@/lib/web/query';

export const GET = query((gate, person) => listStopChoices(gate, person));
