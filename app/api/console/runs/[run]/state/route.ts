import { getRunState } from '@/lib/services/runs/state';
import { query } from '@/lib/web/query';

export const GET = query((gate, person, input) => getRunState(gate, person, input.run ?? '', input));
