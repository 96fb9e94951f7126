import type { Route } from '@/lib/api/route';

export const auditRoutes: Route[] = [];
