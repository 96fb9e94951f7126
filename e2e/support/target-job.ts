import type { JsonObject } from '@/lib/core/json';
import { configSchema } from '@/lib/domain/config/schema';
import { compilePolicy } from '@/lib/domain/policy/compile';
import type { Job } from '@/lib/executors/job';

/** A job for the executors alone, from a registration as a file would give it. */
export function jobOf(registration: object, params: JsonObject = {}, servers: object[] = []): Job {
  const config = configSchema.parse({ tenant: 'a', servers, tools: [{ tool: 'tested', ...registration }] });
  const [tool] = compilePolicy(config, {}).tools.values();
  return { tenantId: 'a', tool, params, operationId: 'op_1' };
}
