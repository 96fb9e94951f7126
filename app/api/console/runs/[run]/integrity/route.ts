import { getRunIntegrity } from '@/lib/services/seals/run-integrity';
import { query } from '@/lib/web/query';

export const GET = query((gate, person, input) => getRunIntegrity(gate, person, input.run));
