import { listSpotChecks } from '@/lib/services/spot-checks/list';
import { query } from '@/lib/web/query';

export const GET = query(listSpotChecks);
