import type { Route } from '@/lib/api/route';
import { agentRoutes } from './agent';
import { auditRoutes } from './audit';
import { configRoutes } from './config';
import { operationsRoutes } from './operations';
import { peopleRoutes } from './people';
import { reviewRoutes } from './review';
import { runsRoutes } from './runs';
import { suitesRoutes } from './suites';
import { watchRoutes } from './watch';

export const routes: Route[] = [
  ...agentRoutes,
  ...reviewRoutes,
  ...runsRoutes,
  ...suitesRoutes,
  ...operationsRoutes,
  ...configRoutes,
  ...auditRoutes,
  ...peopleRoutes,
  ...watchRoutes,
];
