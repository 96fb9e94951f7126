import { listTimelineSteps } from '@/lib/services/timeline/list-steps';
import { query } from '@/lib/web/query';

export const GET = query((gate, person, input) => listTimelineSteps(gate, person, input.run, input));
