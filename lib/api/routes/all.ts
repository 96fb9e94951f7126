import type { Route } from '@/lib/api/route';
import { adminRoutes } from './admin';
import { agentRoutes } from './agent';
import { changeRoutes } from './changes';
import { peopleRoutes } from './people';
import { stopRoutes } from './stops';

export const routes: Route[] = [
  ...agentRoutes,
  ...peopleRoutes,
  ...stopRoutes,
  ...changeRoutes,
  ...adminRoutes,
];
