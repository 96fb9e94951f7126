import { staffRoute } from '@/lib/api/route';
import { liftStop } from '@/lib/services/stops/lift';
import { listStops } from '@/lib/services/stops/list';
import { setStop } from '@/lib/services/stops/set';

export const stopRoutes = [
  staffRoute({
    method: 'GET',
    path: '/stops',
    summary: 'List the stop switches that are on',
    handle: ({ gate, who }) => listStops(gate, who),
  }),
  staffRoute({
    method: 'POST',
    path: '/stops',
    summary: 'Stop an agent, a tool or the tenant',
    handle: ({ gate, who, body }) => setStop(gate, who, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/stops/lift',
    summary: 'Lift a stop switch',
    handle: ({ gate, who, body }) => liftStop(gate, who, body),
  }),
];
