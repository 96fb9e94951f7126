import { z } from 'zod';
import { staffRoute } from '@/lib/api/route';
import { listOf, RunSummary } from '@/lib/core/wire';
import { askTurnAgain } from '@/lib/services/runs/ask-again';
import { compareStoredRuns } from '@/lib/services/runs/compare-runs';
import { rateRun, RateRun, releaseKey } from '@/lib/services/runs/control-run';
import { listRuns, ListRuns } from '@/lib/services/runs/list-runs';
import { getRunState, GetRunState, listEvents, ListEvents } from '@/lib/services/runs/read-log';
import { replayStoredRun } from '@/lib/services/runs/replay-run';
import { startRun, StartRun } from '@/lib/services/runs/start-run';
import { TurnChange } from '@/lib/views/runs/ask-again/request';

export const runsRoutes = [
  staffRoute({
    method: 'GET',
    path: '/runs',
    summary: 'List runs',
    input: ListRuns,
    output: listOf(RunSummary).extend({ incomplete: z.literal(true).optional() }),
    handle: ({ gate, who, query }) => listRuns(gate, who, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/runs/:run/events',
    summary: 'List a run’s events',
    input: ListEvents,
    handle: ({ gate, who, path, query }) => listEvents(gate, who, path.run, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/runs/:run/state',
    summary: 'Rebuild a run’s state as it was after one of its events',
    input: GetRunState,
    handle: ({ gate, who, path, query }) => getRunState(gate, who, path.run, query),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/replay',
    summary: 'Decide a run’s calls again, and compare',
    handle: ({ gate, who, path }) => replayStoredRun(gate, who, path.run),
  }),
  staffRoute({
    method: 'GET',
    path: '/runs/:run/compare/:other',
    summary: 'Compare two runs, step by step',
    handle: ({ gate, who, path }) => compareStoredRuns(gate, who, path.run, path.other),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/rating',
    summary: 'Mark a run as good or bad',
    input: RateRun,
    handle: ({ gate, who, path, body }) => rateRun(gate, who, path.run, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/turns/:step/ask-again',
    summary:
      'Ask a model’s turn again with another prompt or model, and judge its calls without sending them',
    input: TurnChange,
    handle: ({ gate, who, path, body }) => askTurnAgain(gate, who, path.run, path.step, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/release-key',
    summary: 'Resume a key that this run holds',
    handle: ({ gate, who, path }) => releaseKey(gate, who, path.run),
  }),
  staffRoute({
    method: 'POST',
    path: '/starts',
    summary: 'Hand a goal to a context’s agent',
    input: StartRun,
    handle: ({ gate, who, body }) => startRun(gate, who, body),
  }),
];
