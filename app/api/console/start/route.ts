import { listStartable } from '@/lib/services/start/list';
import { query } from '@/lib/web/query';

export const GET = query(listStartable);
