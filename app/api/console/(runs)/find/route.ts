import { find } from '@/lib/services/runs/find';
import { query } from '@/lib/web/query';

export const GET = query(find);
