import { getNextStep } from '@/lib/services/config/next-step';
import { query } from '@/lib/web/query';

export const GET = query(getNextStep);
