import type { Route } from '@/lib/api/route';

export const registryRoutes: Route[] = [];
