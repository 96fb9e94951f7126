import type { Route } from '@/lib/api/route';
import { adminRoutes } from './admin';
import { agentRoutes } from './agent';
import { peopleRoutes } from './people';

export const routes: Route[] = [...agentRoutes, ...peopleRoutes, ...adminRoutes];
