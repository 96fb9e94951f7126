import { listQuestions } from '@/lib/services/questions/list';
import { query } from '@/lib/web/query';

export const GET = query(listQuestions);
