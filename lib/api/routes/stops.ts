import { Switch } from '@/lib/services/stops/switch';
import { staffRoute } from '@/lib/api/route';
import { liftStop } from '@/lib/services/stops/lift';
import { listStops } from '@/lib/services/stops/list';
import { setStop, SetStop } from '@/lib/services/stops/set';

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
    input: SetStop,
    handle: ({ gate, who, body }) => setStop(gate, who, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/stops/lift',
    summary: 'Lift a stop switch',
    input: Switch,
    handle: ({ gate, who, body }) => liftStop(gate, who, body),
  }),
];
