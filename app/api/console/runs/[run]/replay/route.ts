import { replayStoredRun } from '@/lib/services/runs/replay';
import { query } from '@/lib/web/query';

export const GET = query((gate, person, input) => replayStoredRun(gate, person, input.run ?? ''));
