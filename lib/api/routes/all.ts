import type { Route } from '@/lib/api/route';
import { adminRoutes } from './admin';
import { agentRoutes } from './agent';
import { auditRoutes } from './audit';
import { changeRoutes } from './changes';
import { credentialRoutes } from './credentials';
import { incidentRoutes } from './incidents';
import { joiningRoutes } from './joining';
import { modelRoutes } from './models';
import { operationRoutes } from './operations';
import { oversightRoutes } from './oversight';
import { peopleRoutes } from './people';
import { proofRoutes } from './proof';
import { recordRoutes } from './records';
import { registryRoutes } from './registry';
import { serverRoutes } from './servers';
import { stopRoutes } from './stops';
import { watchRoutes } from './watch';

export const routes: Route[] = [
  ...agentRoutes,
  ...recordRoutes,
  ...modelRoutes,
  ...peopleRoutes,
  ...operationRoutes,
  ...incidentRoutes,
  ...oversightRoutes,
  ...watchRoutes,
  ...proofRoutes,
  ...auditRoutes,
  ...stopRoutes,
  ...changeRoutes,
  ...registryRoutes,
  ...serverRoutes,
  ...credentialRoutes,
  ...adminRoutes,
  ...joiningRoutes,
];
