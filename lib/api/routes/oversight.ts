import type { Route } from '@/lib/api/route';

export const oversightRoutes: Route[] = [];
