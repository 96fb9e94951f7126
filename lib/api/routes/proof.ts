import { staffRoute } from '@/lib/api/route';
import { exportBundle } from '@/lib/services/bundles/export';
import { proveEvents } from '@/lib/services/seals/prove-events';
import { getRunIntegrity } from '@/lib/services/seals/run-integrity';

export const proofRoutes = [
  staffRoute({
    method: 'GET',
    path: '/runs/:run/bundle',
    summary: 'Export a run with its content, configuration, seal and proof',
    handle: ({ gate, who, path, query }) => exportBundle(gate, who, path.run, query),
  }),
  staffRoute({
    method: 'GET',
    path: '/runs/:run/integrity',
    summary: 'Say how far a run is verified and sealed',
    handle: ({ gate, who, path }) => getRunIntegrity(gate, who, path.run),
  }),
  staffRoute({
    method: 'POST',
    path: '/runs/:run/proof',
    summary: 'Prove some of a run’s events to a seal',
    handle: async ({ gate, who, path, body }) => (await proveEvents(gate, who, path.run, body)).proof,
  }),
];
