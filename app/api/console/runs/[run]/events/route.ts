import { listTimelineEvents } from '@/lib/services/timeline/list-events';
import { query } from '@/lib/web/query';

export const GET = query((gate, person, input) => listTimelineEvents(gate, person, input.run, input));
