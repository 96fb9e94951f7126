import { getSwitches } from '@/lib/services/stops/switches';
import { query } from '@/lib/web/query';

export const GET = query(getSwitches);
